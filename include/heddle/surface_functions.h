// Surface reads and writes. They move the bytes of any type of 1, 2, 4, 8 or 16 bytes, and x counts
// bytes. A surface<> variable converts to an object.
#pragma once
#pragma clang system_header

#include "texture_functions.h"

namespace __heddle {

// PTX wants a 16-bit register for the narrow accesses, and 32-bit ones for the rest.
template <class _Tp>
union SurfaceData {
  static_assert(sizeof(_Tp) <= 16 && (sizeof(_Tp) & (sizeof(_Tp) - 1)) == 0,
                "a surface access moves 1, 2, 4, 8 or 16 bytes");
  unsigned __words[4];
  unsigned short __narrow;
};

}  // namespace __heddle

// In both instructions %0 to %4 are the data, %5 is the handle, and the coordinates follow.
#define __HEDDLE_SURFACE_LOAD(form, registers, place, ...)                                      \
  __asm__ volatile("suld.b." form " " registers ", [%5, " place "];"                            \
                   : "=h"(__narrow.__narrow), "=r"(__wide.__words[0]), "=r"(__wide.__words[1]), \
                     "=r"(__wide.__words[2]), "=r"(__wide.__words[3])                           \
                   : "l"(__object), __VA_ARGS__)
#define __HEDDLE_SURFACE_STORE(form, registers, place, ...)                                \
  __asm__ volatile("sust.b." form " [%5, " place "], " registers ";"                       \
                   :                                                                       \
                   : "h"(__data.__narrow), "r"(__data.__words[0]), "r"(__data.__words[1]), \
                     "r"(__data.__words[2]), "r"(__data.__words[3]), "l"(__object), __VA_ARGS__)

#define __HEDDLE_BY_BOUNDARY(ACCESS, form, ...)                            \
  switch (__mode) {                                                        \
    case cudaBoundaryModeZero: ACCESS(form ".zero", __VA_ARGS__); break;   \
    case cudaBoundaryModeClamp: ACCESS(form ".clamp", __VA_ARGS__); break; \
    default: ACCESS(form ".trap", __VA_ARGS__);                            \
  }

#define __HEDDLE_BY_SIZE(ACCESS, geometry, ...)                                       \
  if constexpr (sizeof(_Tp) == 1) {                                                   \
    __HEDDLE_BY_BOUNDARY(ACCESS, geometry ".b8", "{%0}", __VA_ARGS__)                 \
  } else if constexpr (sizeof(_Tp) == 2) {                                            \
    __HEDDLE_BY_BOUNDARY(ACCESS, geometry ".b16", "{%0}", __VA_ARGS__)                \
  } else if constexpr (sizeof(_Tp) == 4) {                                            \
    __HEDDLE_BY_BOUNDARY(ACCESS, geometry ".b32", "{%1}", __VA_ARGS__)                \
  } else if constexpr (sizeof(_Tp) == 8) {                                            \
    __HEDDLE_BY_BOUNDARY(ACCESS, geometry ".v2.b32", "{%1, %2}", __VA_ARGS__)         \
  } else {                                                                            \
    __HEDDLE_BY_BOUNDARY(ACCESS, geometry ".v4.b32", "{%1, %2, %3, %4}", __VA_ARGS__) \
  }

#define __HEDDLE_SURFACE_PARAMETERS(parameters)           \
  cudaSurfaceObject_t __object, __HEDDLE_LIST parameters, \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap

#define __HEDDLE_SURFACE(Shape, geometry, parameters, arguments, ...)                             \
  template <class _Tp>                                                                            \
  __HEDDLE_DEVICE _Tp surf##Shape##read(__HEDDLE_SURFACE_PARAMETERS(parameters)) {                \
    __heddle::SurfaceData<_Tp> __narrow, __wide;                                                  \
    __HEDDLE_BY_SIZE(__HEDDLE_SURFACE_LOAD, geometry, __VA_ARGS__)                                \
    _Tp __value;                                                                                  \
    __builtin_memcpy(&__value, sizeof(_Tp) < 4 ? &__narrow : &__wide, sizeof(_Tp));               \
    return __value;                                                                               \
  }                                                                                               \
  template <class _Tp>                                                                            \
  __HEDDLE_DEVICE void surf##Shape##read(_Tp* __to, __HEDDLE_SURFACE_PARAMETERS(parameters)) {    \
    *__to = surf##Shape##read<_Tp>(__object, __HEDDLE_LIST arguments, __mode);                    \
  }                                                                                               \
  template <class _Tp>                                                                            \
  __HEDDLE_DEVICE void surf##Shape##write(_Tp __value, __HEDDLE_SURFACE_PARAMETERS(parameters)) { \
    __heddle::SurfaceData<_Tp> __data = {};                                                       \
    __builtin_memcpy(&__data, &__value, sizeof(_Tp));                                             \
    __HEDDLE_BY_SIZE(__HEDDLE_SURFACE_STORE, geometry, __VA_ARGS__)                               \
  }

// To a surface, the faces of a cubemap are layers.
#define __HEDDLE_LAYERED_SURFACE(Shape)                                                \
  __HEDDLE_SURFACE(Shape, "a2d", (int __x, int __y, int __layer), (__x, __y, __layer), \
                   "{%6, %7, %8, %8}", "r"(__layer), "r"(__x), "r"(__y))

// clang-format off
__HEDDLE_SURFACE(1D, "1d", (int __x), (__x), "{%6}", "r"(__x))
__HEDDLE_SURFACE(2D, "2d", (int __x, int __y), (__x, __y), "{%6, %7}", "r"(__x), "r"(__y))
__HEDDLE_SURFACE(3D, "3d", (int __x, int __y, int __z), (__x, __y, __z),
                 "{%6, %7, %8, %8}", "r"(__x), "r"(__y), "r"(__z))
__HEDDLE_SURFACE(1DLayered, "a1d", (int __x, int __layer), (__x, __layer),
                 "{%6, %7}", "r"(__layer), "r"(__x))
__HEDDLE_LAYERED_SURFACE(2DLayered)
__HEDDLE_LAYERED_SURFACE(Cubemap)
__HEDDLE_LAYERED_SURFACE(CubemapLayered)
// clang-format on
