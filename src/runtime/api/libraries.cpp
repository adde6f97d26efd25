// Entry points that load device code, and that name a kernel as the driver API does.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <span>

#include "runtime/images.h"
#include "runtime/jit_options.h"
#include "runtime/kernels.h"
#include "runtime/modules.h"
#include "runtime/platform.h"
#include "runtime/programs.h"

using namespace heddle::runtime;

namespace {

// Both library options only let NVIDIA's driver save work.
template <class Image>
cudaError_t load(cudaLibrary_t* library, Image image, cudaJitOption* jitOptions, void** jitValues,
                 unsigned jitCount, const cudaLibraryOption* options, unsigned optionCount) {
  return guard([&] {
    require(library != nullptr && (options != nullptr || optionCount == 0));
    for (const cudaLibraryOption option : std::span(options, optionCount)) {
      require(static_cast<unsigned>(option) <= cudaLibraryBinaryIsPreserved);
    }
    JitOptions(jitCount, reinterpret_cast<CUjit_option*>(jitOptions), jitValues).run([&] {
      *library = static_cast<cudaLibrary_t>(loadLibrary(image()));
    });
  });
}

void* checkedStub(const void* symbol) {
  require(isKernel(symbol), cudaErrorInvalidDeviceFunction);
  findKernel(currentContext(), symbol);
  return const_cast<void*>(symbol);
}

}  // namespace

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image,
                                cudaJitOption* jitOptions, void** jitValues, unsigned jitCount,
                                cudaLibraryOption* options, void** /*values*/,
                                unsigned optionCount) {
  return load(
      library, [&] { return imageAt(image); }, jitOptions, jitValues, jitCount, options,
      optionCount);
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path,
                                    cudaJitOption* jitOptions, void** jitValues, unsigned jitCount,
                                    cudaLibraryOption* options, void** /*values*/,
                                    unsigned optionCount) {
  return load(
      library, [&] { return imageOf(readFile(path)); }, jitOptions, jitValues, jitCount, options,
      optionCount);
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return guard([&] { unloadLibrary(library); });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return answer(kernel, [&] { return static_cast<cudaKernel_t>(kernelIn(library, name)); });
}

cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
  return answer(count, [&] { return kernelNamesIn(library).size(); });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned count,
                                        cudaLibrary_t library) {
  return guard([&] {
    require(kernels != nullptr);
    const auto names = kernelNamesIn(library);
    for (size_t i = 0; i < std::min<size_t>(count, names.size()); ++i) {
      kernels[i] = static_cast<cudaKernel_t>(kernelIn(library, names[i].c_str()));
    }
  });
}

cudaError_t cudaLibraryGetGlobal(void** address, size_t* bytes, cudaLibrary_t library,
                                 const char* name) {
  return guard([&] { locateVariableIn(library, name, /*onlyManaged=*/false, address, bytes); });
}

cudaError_t cudaLibraryGetManaged(void** address, size_t* bytes, cudaLibrary_t library,
                                  const char* name) {
  return guard([&] { locateVariableIn(library, name, /*onlyManaged=*/true, address, bytes); });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                            int value, int device) {
  return guard([&] {
    const DeviceScope scope(contextAt(device));
    setKernelAttribute(kernel, attribute, value);
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* symbol) {
  return answer(function, [&] { return static_cast<cudaFunction_t>(checkedStub(symbol)); });
}

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* symbol) {
  return answer(kernel, [&] { return static_cast<cudaKernel_t>(checkedStub(symbol)); });
}
