// The driver API's entry points for linking. What they call a cubin is Heddle's container, with the
// inputs' PTX joined into one text.

#include <string>

#include "ptx/linker.h"
#include "runtime/driver/entry.h"
#include "runtime/images.h"
#include "runtime/jit_options.h"
#include "runtime/tables.h"

using namespace heddle;
using namespace heddle::runtime;

namespace {

class Link {
 public:
  explicit Link(JitOptions options) : options_(std::move(options)) {}

  void add(CUjitInputType type, std::string_view bytes, const std::string& name) {
    require(static_cast<unsigned>(type) < CU_JIT_NUM_INPUT_TYPES && !bytes.empty());
    // Programs that launch from kernels add libcudadevrt.a, and Heddle's has nothing in it.
    if (type == CU_JIT_INPUT_LIBRARY && bytes.starts_with("INPUT(")) return;
    step([&] {
      if (type > CU_JIT_INPUT_FATBINARY || isMachineCode(bytes)) {
        failUnsupported("linking " + name + ", which is neither PTX nor Heddle's container,");
      }
      const std::string image = imageOf(bytes);
      const ptx::Container sections = sectionsOf(image);
      optimised_.add(std::string(sections.optimisedPtx), name);
      faithful_.add(std::string(sections.faithfulPtx), name);
    });
  }

  std::string& complete() {
    step([&] {
      const std::string optimised = optimised_.link();
      const std::string faithful = faithful_.link();
      image_ = ptx::writeContainer({.optimisedPtx = optimised, .faithfulPtx = faithful});
    });
    return image_;
  }

 private:
  template <class Body>
  void step(Body body) {
    options_.run([&] {
      try {
        body();
      } catch (const ptx::LinkError& error) {
        device::report(error.what());
        fail(error.isSyntax ? cudaErrorInvalidPtx : cudaErrorInvalidSource);
      }
    });
  }

  JitOptions options_;
  ptx::Linker optimised_;
  ptx::Linker faithful_;
  std::string image_;
};

using LinkTable = HandleTable<CUlinkState, Link>;

}  // namespace

CUresult cuLinkCreate(unsigned optionCount, CUjit_option* options, void** values,
                      CUlinkState* state) {
  return driverAnswer(state, [&] {
    currentContext();
    return immortal<LinkTable>().add(
        std::make_shared<Link>(JitOptions(optionCount, options, values)));
  });
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t bytes,
                       const char* name, unsigned optionCount, CUjit_option* options,
                       void** values) {
  return driverGuard([&] {
    const JitOptions checked(optionCount, options, values);
    require(data != nullptr);
    immortal<LinkTable>().get(state)->add(type, {static_cast<const char*>(data), bytes},
                                          name != nullptr ? name : "an input");
  });
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path,
                       unsigned optionCount, CUjit_option* options, void** values) {
  return driverGuard([&] {
    std::string bytes = readFile(path);
    check(
        cuLinkAddData(state, type, bytes.data(), bytes.size(), path, optionCount, options, values));
  });
}

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* bytes) {
  return driverAnswer(image, [&] {
    std::string& linked = immortal<LinkTable>().get(state)->complete();
    if (bytes != nullptr) *bytes = linked.size();
    return linked.data();
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return driverGuard([&] {
    require(immortal<LinkTable>().remove(state) != nullptr, cudaErrorInvalidResourceHandle);
  });
}
