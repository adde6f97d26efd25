/* Reads cuda.h as a table, and defines each of NVIDIA's symbols as an indirect function: the loader
   binds it straight to Heddle's function, so no parameter need be spelled out. */

#include <heddle/driver_declarations.h>

typedef void Function(void);

#define ALIAS(name, symbol)                                       \
  extern Function target_##name __asm__("heddle_" #symbol)        \
      __attribute__((weak, visibility("default")));               \
  static Function* resolve_##name(void) { return target_##name; } \
  Function name __attribute__((ifunc("resolve_" #name)))

/* NVIDIA ends the per-thread twin's name in one of two ways. */
#define STREAM_ALIAS(name, symbol)   \
  ALIAS(name, symbol);               \
  ALIAS(name##_ptsz, symbol##_ptsz); \
  ALIAS(name##_ptds, symbol##_ptsz)

/* NOLINTBEGIN(readability-identifier-naming): the names are the header's. */
#undef __HEDDLE_DRIVER_NAME
#undef __HEDDLE_DRIVER_STREAM_NAME
#undef __HEDDLE_DRIVER_FIRST_FORM
#undef __HEDDLE_DRIVER_LATEST_FORM
#define __HEDDLE_DRIVER_NAME(name, symbol, ...) ALIAS(name, symbol)
#define __HEDDLE_DRIVER_STREAM_NAME(name, symbol, ...) STREAM_ALIAS(name, symbol)
#define __HEDDLE_DRIVER_FIRST_FORM(declare, name, ...) declare(name, name, )
#define __HEDDLE_DRIVER_LATEST_FORM(declare, name, suffix, ...) \
  declare(name##suffix, name##suffix, )
/* NOLINTEND(readability-identifier-naming) */

#include <cuda.h>
