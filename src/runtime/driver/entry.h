// How an entry point of the driver API runs. The two APIs share their error numbers, handles and
// nearly all their rules, so most entries are the runtime API's function under the driver's rules:
//
//   CUresult cuEventCreate(CUevent* event, unsigned flags) {
//     return forward(cudaEventCreateWithFlags, event, flags);
//   }
//
// Those rules are that cuInit must come first, that no context is made current implicitly, and that
// the thread's last error is left alone. A file named *stream_work.cpp is compiled once for each
// meaning of the default stream, and forward() then reaches the runtime API's matching twin.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <bit>
#include <type_traits>

#include "runtime/failure.h"
#include "runtime/platform.h"

namespace heddle::runtime {

CUresult toDriver(cudaError_t error);

// Like guard().
template <class Body>
CUresult driverGuard(Body body) noexcept {
  const DriverCall call;
  return toDriver(guard([&] {
    requireInitialised();
    body();
  }));
}

// Like answer().
template <class T, class Body>
CUresult driverAnswer(T* result, Body body) noexcept {
  return driverGuard([&] {
    T& checked = required(result);
    checked = body();
  });
}

// Fails if a function of either API did.
inline void check(cudaError_t error) { require(error == cudaSuccess, error); }
inline void check(CUresult result) { check(static_cast<cudaError_t>(result)); }

// One API's value as the other's: an enumerator, a handle, an address as a pointer, a structure
// with the same layout, or a pointer to any of these.
template <class To, class From>
To convert(From value) {
  if constexpr (std::is_convertible_v<From, To>) {
    return value;
  } else if constexpr (std::is_pointer_v<From> && std::is_pointer_v<To>) {
    return reinterpret_cast<To>(value);
  } else {
    return std::bit_cast<To>(value);
  }
}

template <class... Parameters, class... Arguments>
CUresult forward(cudaError_t (*function)(Parameters...), Arguments... arguments) noexcept {
  cudaError_t error = cudaSuccess;  // Not thrown, since programs poll for cudaErrorNotReady.
  const CUresult refusal =
      driverGuard([&] { error = function(convert<Parameters>(arguments)...); });
  return refusal != CUDA_SUCCESS ? refusal : toDriver(error);
}

DriverContext& findContext(CUcontext handle);
// The device of a context that is alive. Null means the current one.
Context& deviceOf(CUcontext handle);
CUcontext handleOf(Context& context, Owner owner);

inline CUmemLocation locationOf(CUdevice device) {
  if (device == CU_DEVICE_CPU) return {CU_MEM_LOCATION_TYPE_HOST, 0};
  return {CU_MEM_LOCATION_TYPE_DEVICE, device};
}

}  // namespace heddle::runtime
