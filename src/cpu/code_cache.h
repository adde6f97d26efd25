// Gets a kernel's machine code from the disk, or else from the code generator. The generator's
// library brings LLVM with it, so it is opened only on a miss.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "codegen/abi.h"
#include "cpu/disk_cache.h"
#include "cpu/loaded_object.h"
#include "device/device.h"

namespace heddle::cpu {

struct Code {
  std::unique_ptr<LoadedObject> object;
  codegen::KernelInfo info{};
  void* entry = nullptr;
  // On failure.
  device::Error error = cudaSuccess;
  std::string cause;
};

class CodeCache {
 public:
  CodeCache();

  // A request with the options that the environment sets.
  [[nodiscard]] codegen::Request newRequest() const { return options_; }

  // `text` is the digest of the module's PTX. Returns null on a miss.
  std::unique_ptr<Code> find(const ptx::Module& module, const Digest& text,
                             const codegen::Request& request);
  // Never returns null.
  std::unique_ptr<Code> compile(const ptx::Module& module, const Digest& text,
                                const codegen::Request& request);

 private:
  Digest keyOf(const ptx::Module& module, const Digest& text, const codegen::Request& request);
  void openGenerator();

  codegen::Request options_;
  DiskCache disk_{DiskCache::defaultFolder()};
  std::string generatorPath_;

  std::once_flag identified_;
  std::string identity_;  // Of the generator and the processor.

  std::once_flag opened_;
  codegen::CompileFunction generate_ = nullptr;
  std::string openFailure_;
};

}  // namespace heddle::cpu
