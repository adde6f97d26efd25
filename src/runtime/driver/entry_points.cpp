// The library's own symbols are the table: see include/heddle/driver_declarations.h.

#include "runtime/driver/entry_points.h"

#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <string>
#include <string_view>

#include "runtime/platform.h"

namespace heddle::runtime {
namespace {

struct LaterForm {
  std::string_view name;
  int since;
  const char* suffix;
};

// The functions whose parameters have changed, in the order of their changes.
constexpr auto kLaterForms = std::to_array<LaterForm>({
    {"cuStreamGetCaptureInfo", 11030, "_v2"},
    {"cuCtxCreate", 11040, "_v3"},
    {"cuGetProcAddress", 12000, "_v2"},
    {"cuGraphExecUpdate", 12000, "_v2"},
    {"cuMemAdvise", 12020, "_v2"},
    {"cuMemPrefetchAsync", 12020, "_v2"},
    {"cuGraphAddDependencies", 12030, "_v2"},
    {"cuGraphAddNode", 12030, "_v2"},
    {"cuGraphGetEdges", 12030, "_v2"},
    {"cuGraphNodeGetDependencies", 12030, "_v2"},
    {"cuGraphNodeGetDependentNodes", 12030, "_v2"},
    {"cuGraphRemoveDependencies", 12030, "_v2"},
    {"cuStreamUpdateCaptureDependencies", 12030, "_v2"},
    {"cuStreamGetCaptureInfo", 12030, "_v3"},
    {"cuCtxCreate", 12050, "_v4"},
    {"cuStreamGetCtx", 12050, "_v2"},
    {"cuCtxGetDevice", 13000, "_v2"},
    {"cuCtxSynchronize", 13000, "_v2"},
});

}  // namespace

void* findEntryPoint(const char* name, int version, bool perThreadStream) {
  require(name != nullptr && (version <= CUDA_VERSION || version <= driverVersion()));
  if (std::string_view(name).find('_') != std::string_view::npos) return nullptr;
  const char* suffix = "";
  for (const LaterForm& form : kLaterForms) {
    if (form.name == name && form.since <= version) suffix = form.suffix;
  }
  const std::string symbol = std::string("heddle_") + name + suffix;
  void* twin = perThreadStream ? dlsym(RTLD_DEFAULT, (symbol + "_ptsz").c_str()) : nullptr;
  return twin != nullptr ? twin : dlsym(RTLD_DEFAULT, symbol.c_str());
}

}  // namespace heddle::runtime
