// The driver API's entry points for modules, libraries and a library's kernels.

#include "runtime/modules.h"

#include "runtime/driver/entry.h"
#include "runtime/images.h"
#include "runtime/jit_options.h"

using namespace heddle::runtime;

namespace {

// A kernel is asked about with no current context.
template <class Body>
CUresult onDevice(CUdevice device, Body body) {
  return driverGuard([&] {
    const DeviceScope scope(contextAt(device));
    check(body());
  });
}

CUfunction asFunction(CUkernel kernel) { return convert<CUfunction>(kernel); }

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return driverAnswer(module,
                      [&] { return static_cast<CUmodule>(loadModule(imageOf(readFile(path)))); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned optionCount,
                            CUjit_option* options, void** values) {
  return driverGuard([&] {
    require(module != nullptr);
    JitOptions(optionCount, options, values).run([&] {
      *module = static_cast<CUmodule>(loadModule(imageAt(image)));
    });
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return driverGuard([&] { unloadModule(module); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return forward(cudaLibraryGetKernel, function, module, name);
}

CUresult cuModuleGetFunctionCount(unsigned* count, CUmodule module) {
  return forward(cudaLibraryGetKernelCount, count, module);
}

CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned count, CUmodule module) {
  return forward(cudaLibraryEnumerateKernels, functions, count, module);
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
  return forward(cudaLibraryGetGlobal, address, bytes, module, name);
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return driverAnswer(mode, [] { return CU_MODULE_LAZY_LOADING; });
}

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* jitOptions,
                           void** jitValues, unsigned jitCount, CUlibraryOption* options,
                           void** values, unsigned optionCount) {
  return forward(cudaLibraryLoadData, library, image, jitOptions, jitValues, jitCount, options,
                 values, optionCount);
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* jitOptions,
                               void** jitValues, unsigned jitCount, CUlibraryOption* options,
                               void** values, unsigned optionCount) {
  return forward(cudaLibraryLoadFromFile, library, path, jitOptions, jitValues, jitCount, options,
                 values, optionCount);
}

CUresult cuLibraryUnload(CUlibrary library) { return forward(cudaLibraryUnload, library); }

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return forward(cudaLibraryGetKernel, kernel, library, name);
}

CUresult cuLibraryGetKernelCount(unsigned* count, CUlibrary library) {
  return forward(cudaLibraryGetKernelCount, count, library);
}

CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned count, CUlibrary library) {
  return forward(cudaLibraryEnumerateKernels, kernels, count, library);
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return driverAnswer(module, [&] {
    currentContext();
    requireLibrary(library);
    return convert<CUmodule>(library);
  });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* bytes, CUlibrary library,
                            const char* name) {
  return forward(cudaLibraryGetGlobal, address, bytes, library, name);
}

CUresult cuLibraryGetManaged(CUdeviceptr* address, size_t* bytes, CUlibrary library,
                             const char* name) {
  return forward(cudaLibraryGetManaged, address, bytes, library, name);
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  return forward(cudaGetFuncBySymbol, function, kernel);
}

CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  return driverAnswer(library, [&] { return static_cast<CUlibrary>(moduleOfKernel(kernel)); });
}

CUresult cuKernelGetName(const char** name, CUkernel kernel) {
  return onDevice(0, [&] { return cuFuncGetName(name, asFunction(kernel)); });
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t* offset, size_t* bytes) {
  return onDevice(0, [&] { return cuFuncGetParamInfo(asFunction(kernel), index, offset, bytes); });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device) {
  return onDevice(device, [&] { return cuFuncGetAttribute(value, attribute, asFunction(kernel)); });
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device) {
  return forward(cudaKernelSetAttributeForDevice, kernel, attribute, value, device);
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device) {
  return onDevice(device, [&] { return cuFuncSetCacheConfig(asFunction(kernel), config); });
}
