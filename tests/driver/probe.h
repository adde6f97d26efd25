// The driver API's counterparts of the helpers in ../runtime/probe.h.
#pragma once

#include <cuda.h>

#include "../runtime/probe.h"

#define TRY(...) tell(#__VA_ARGS__, (__VA_ARGS__))
#define OK(...) expect(#__VA_ARGS__, cudaError_t(__VA_ARGS__), cudaSuccess)
#define REFUSED(error, ...) expect(#__VA_ARGS__, cudaError_t(__VA_ARGS__), cudaError_t(error))

inline void tell(const char* text, CUresult result) {
  const char* name = nullptr;
  cuGetErrorName(result, &name);
  printf("%s: %s\n", text, name);
  fflush(stdout);
}

inline CUcontext current() {
  CUcontext context = nullptr;
  OK(cuCtxGetCurrent(&context));
  return context;
}

inline CUcontext start() {
  CUcontext context = nullptr;
  OK(cuInit(0));
  OK(cuCtxCreate(&context, nullptr, 0, 0));
  return context;
}

inline unsigned wordAt(CUdeviceptr address) {
  unsigned word = 0;
  OK(cuMemcpyDtoH(&word, address, sizeof word));
  return word;
}
