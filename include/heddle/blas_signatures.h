/* Turns the rows of blas_routines.def into names and parameter lists, in C and in C++. */
#ifndef __HEDDLE_BLAS_SIGNATURES_H__
#define __HEDDLE_BLAS_SIGNATURES_H__

#define __HEDDLE_BLAS_PICK_T(T, R, X, I, RX, XR) T
#define __HEDDLE_BLAS_PICK_R(T, R, X, I, RX, XR) R
#define __HEDDLE_BLAS_PICK_X(T, R, X, I, RX, XR) X
#define __HEDDLE_BLAS_PICK_I(T, R, X, I, RX, XR) I
#define __HEDDLE_BLAS_PICK_RX(T, R, X, I, RX, XR) RX
#define __HEDDLE_BLAS_PICK_XR(T, R, X, I, RX, XR) XR
#define __HEDDLE_BLAS_T HEDDLE_BLAS_TYPE(__HEDDLE_BLAS_PICK_T)
#define __HEDDLE_BLAS_R HEDDLE_BLAS_TYPE(__HEDDLE_BLAS_PICK_R)

#define __HEDDLE_BLAS_NAME(pattern, ending) \
  __HEDDLE_BLAS_JOIN(HEDDLE_BLAS_TYPE(__HEDDLE_BLAS_PICK##pattern), ending)
#define __HEDDLE_BLAS_JOIN(start, ending) __HEDDLE_BLAS_PASTE(start, ending)
#define __HEDDLE_BLAS_PASTE(start, ending) start##ending
#define __HEDDLE_BLAS_TEXT(name) __HEDDLE_BLAS_QUOTE(name)
#define __HEDDLE_BLAS_QUOTE(name) #name

/* Each kind of parameter has three types: in the present API, its _64 forms, and the legacy API. */
#define __HEDDLE_BLAS_KIND_op(api) api(cublasOperation_t, cublasOperation_t, char)
#define __HEDDLE_BLAS_KIND_side(api) api(cublasSideMode_t, cublasSideMode_t, char)
#define __HEDDLE_BLAS_KIND_fill(api) api(cublasFillMode_t, cublasFillMode_t, char)
#define __HEDDLE_BLAS_KIND_diag(api) api(cublasDiagType_t, cublasDiagType_t, char)
#define __HEDDLE_BLAS_KIND_int(api) api(int, int64_t, int)
#define __HEDDLE_BLAS_KIND_index(api) api(int*, int64_t*, int)
#define __HEDDLE_BLAS_KIND_element(api) api(__HEDDLE_BLAS_T*, __HEDDLE_BLAS_T*, __HEDDLE_BLAS_T)
#define __HEDDLE_BLAS_KIND_real(api) api(__HEDDLE_BLAS_R*, __HEDDLE_BLAS_R*, __HEDDLE_BLAS_R)
#define __HEDDLE_BLAS_KIND_scalar(api) \
  api(const __HEDDLE_BLAS_T*, const __HEDDLE_BLAS_T*, __HEDDLE_BLAS_T)
#define __HEDDLE_BLAS_KIND_realScalar(api) \
  api(const __HEDDLE_BLAS_R*, const __HEDDLE_BLAS_R*, __HEDDLE_BLAS_R)
/* These are the same in all three. */
#define __HEDDLE_BLAS_KIND_scalars(api) const __HEDDLE_BLAS_T*
#define __HEDDLE_BLAS_KIND_in(api) const __HEDDLE_BLAS_T*
#define __HEDDLE_BLAS_KIND_out(api) __HEDDLE_BLAS_T*
#define __HEDDLE_BLAS_KIND_realOut(api) __HEDDLE_BLAS_R*
#define __HEDDLE_BLAS_KIND_ins(api) const __HEDDLE_BLAS_T* const*
#define __HEDDLE_BLAS_KIND_outs(api) __HEDDLE_BLAS_T* const*
#define __HEDDLE_BLAS_KIND_intsIn(api) const int*
#define __HEDDLE_BLAS_KIND_intsOut(api) int*
#define __HEDDLE_BLAS_KIND_anyIn(api) const void*
#define __HEDDLE_BLAS_KIND_anyOut(api) void*
#define __HEDDLE_BLAS_KIND_stride(api) long long
#define __HEDDLE_BLAS_KIND_type(api) cudaDataType
#define __HEDDLE_BLAS_KIND_compute(api) cublasComputeType_t
#define __HEDDLE_BLAS_KIND_algorithm(api) cublasGemmAlgo_t
#define __HEDDLE_BLAS_PRESENT(present, wide, legacy) present
#define __HEDDLE_BLAS_WIDE(present, wide, legacy) wide
#define __HEDDLE_BLAS_LEGACY(present, wide, legacy) legacy

/* Walks `(a, b)(c, d)...` with two macros, WALK_1 and WALK_2, each of which ends with the other's
   name. WALK_1_END and WALK_2_END are empty. Each item of the result follows a comma. */
#define __HEDDLE_BLAS_WALK(walk, ...) __HEDDLE_BLAS_END(walk##_1 __VA_ARGS__)
#define __HEDDLE_BLAS_END(...) __HEDDLE_BLAS_MARK_END(__VA_ARGS__)
#define __HEDDLE_BLAS_MARK_END(...) __VA_ARGS__##_END

/* The parameters' types. Their names are left out, since a program's macros may have taken them. */
#define __HEDDLE_BLAS_TYPES_1(kind, name) \
  , __HEDDLE_BLAS_KIND##kind(__HEDDLE_BLAS_API) __HEDDLE_BLAS_TYPES_2
#define __HEDDLE_BLAS_TYPES_2(kind, name) \
  , __HEDDLE_BLAS_KIND##kind(__HEDDLE_BLAS_API) __HEDDLE_BLAS_TYPES_1
#define __HEDDLE_BLAS_TYPES_1_END
#define __HEDDLE_BLAS_TYPES_2_END
#define __HEDDLE_BLAS_TYPES(parameters) __HEDDLE_BLAS_WALK(__HEDDLE_BLAS_TYPES, parameters)

/* Drops the first comma. */
#define __HEDDLE_BLAS_REST(...) __HEDDLE_BLAS_DROP_FIRST(__VA_ARGS__)
#define __HEDDLE_BLAS_DROP_FIRST(first, ...) __VA_ARGS__

#endif
