/* How a function of the driver API is declared: its name, then its parameters.

   The symbol of cuInit is heddle_cuInit. NVIDIA's driver may be in the same process, and under its
   own name Heddle's function would capture the calls that NVIDIA's libraries make to that driver.
   src/libraries/driver defines these macros otherwise, to give the usual names to programs that
   don't use this header. */
#ifndef HEDDLE_DRIVER_DECLARATIONS_H
#define HEDDLE_DRIVER_DECLARATIONS_H

#ifdef __cplusplus
#define __HEDDLE_DRIVER_LINKAGE extern "C" __attribute__((visibility("default")))
#else
#define __HEDDLE_DRIVER_LINKAGE extern __attribute__((visibility("default")))
#endif

#define __HEDDLE_DRIVER_NAME(name, symbol, ...) \
  __HEDDLE_DRIVER_LINKAGE CUresult name(__VA_ARGS__) __asm__("heddle_" #symbol)

/* A function that uses the default stream has a twin for which that is CU_STREAM_PER_THREAD. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __HEDDLE_DRIVER_STREAM_NAME(name, symbol, ...) \
  __HEDDLE_DRIVER_NAME(name, symbol##_ptsz, __VA_ARGS__)
#else
#define __HEDDLE_DRIVER_STREAM_NAME __HEDDLE_DRIVER_NAME
#endif

#define __HEDDLE_DRIVER_API(name, ...) __HEDDLE_DRIVER_NAME(name, name, __VA_ARGS__)
#define __HEDDLE_DRIVER_STREAM_API(name, ...) __HEDDLE_DRIVER_STREAM_NAME(name, name, __VA_ARGS__)

/* These are also known as NAME_v2. */
#define __HEDDLE_DRIVER_API_V2(name, ...) \
  __HEDDLE_DRIVER_API(name, __VA_ARGS__); \
  __HEDDLE_DRIVER_NAME(name##_v2, name, __VA_ARGS__)
#define __HEDDLE_DRIVER_STREAM_API_V2(name, ...) \
  __HEDDLE_DRIVER_STREAM_API(name, __VA_ARGS__); \
  __HEDDLE_DRIVER_STREAM_NAME(name##_v2, name, __VA_ARGS__)

/* A function whose parameters changed. NAME now means NAME##suffix, and NAME_v1 is the first form.
   `declare` is __HEDDLE_DRIVER_NAME or __HEDDLE_DRIVER_STREAM_NAME. */
#define __HEDDLE_DRIVER_FIRST_FORM(declare, name, ...) declare(name##_v1, name, __VA_ARGS__)
#define __HEDDLE_DRIVER_LATEST_FORM(declare, name, suffix, ...) \
  declare(name, name##suffix, __VA_ARGS__);                     \
  declare(name##suffix, name##suffix, __VA_ARGS__)

#endif
