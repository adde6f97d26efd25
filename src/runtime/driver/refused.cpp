// The functions of include/heddle/driver_refused.h.

#include "runtime/driver/entry.h"

using namespace heddle::runtime;

namespace {

CUresult refuse(std::string_view what) {
  return driverGuard([&] { failUnsupported(what); });
}

constexpr std::string_view kGreenContext = "a green context";

}  // namespace

// NOLINTBEGIN(readability-named-parameter)
CUresult cuGreenCtxCreate(CUgreenCtx*, CUdevResourceDesc, CUdevice, unsigned) {
  return refuse(kGreenContext);
}

CUresult cuGreenCtxDestroy(CUgreenCtx) { return refuse(kGreenContext); }

CUresult cuGreenCtxGetId(CUgreenCtx, unsigned long long*) { return refuse(kGreenContext); }

CUresult cuCtxFromGreenCtx(CUcontext*, CUgreenCtx) { return refuse(kGreenContext); }

CUresult cuTensorMapEncodeTiled(CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*,
                                const cuuint64_t*, const cuuint64_t*, const cuuint32_t*,
                                const cuuint32_t*, CUtensorMapInterleave, CUtensorMapSwizzle,
                                CUtensorMapL2promotion, CUtensorMapFloatOOBfill) {
  return refuse("a tensor map");
}
// NOLINTEND(readability-named-parameter)
