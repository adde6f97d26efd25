// libcu++ opens libcuda.so.1 to get cuGetProcAddress. That library is NVIDIA's driver, or absent,
// and knows nothing of Heddle's streams and memory, so both calls yield Heddle's function instead.
#pragma once
#pragma clang system_header

#include <cuda.h>
#include <dlfcn.h>

inline void* __heddleDriverEntry() { return reinterpret_cast<void*>(&cuGetProcAddress); }

#define dlopen(name, flags) __heddleDriverEntry()
#define dlsym(library, name) __heddleDriverEntry()
#include_next <cuda/__driver/driver_api.h>
#undef dlopen
#undef dlsym
