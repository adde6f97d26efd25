/* NVRTC, which compiles CUDA source while a program runs. Valid as C and as C++. Names and values
   are those of its public reference. Link with -lnvrtc. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stdlib.h>

#ifdef __cplusplus
#define __HEDDLE_NVRTC_API extern "C" __attribute__((visibility("default")))
#else
#define __HEDDLE_NVRTC_API extern __attribute__((visibility("default")))
#endif

/* In the order of their numbers. */
#define __HEDDLE_NVRTC_RESULTS(X)                      \
  X(NVRTC_SUCCESS)                                     \
  X(NVRTC_ERROR_OUT_OF_MEMORY)                         \
  X(NVRTC_ERROR_PROGRAM_CREATION_FAILURE)              \
  X(NVRTC_ERROR_INVALID_INPUT)                         \
  X(NVRTC_ERROR_INVALID_PROGRAM)                       \
  X(NVRTC_ERROR_INVALID_OPTION)                        \
  X(NVRTC_ERROR_COMPILATION)                           \
  X(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE)             \
  X(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION) \
  X(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION)   \
  X(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID)             \
  X(NVRTC_ERROR_INTERNAL_ERROR)                        \
  X(NVRTC_ERROR_TIME_FILE_WRITE_FAILED)                \
  X(NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED)               \
  X(NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED)             \
  X(NVRTC_ERROR_PCH_CREATE)                            \
  X(NVRTC_ERROR_CANCELLED)                             \
  X(NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED)

#define __HEDDLE_NVRTC_ENUMERATOR(name) name,
typedef enum { __HEDDLE_NVRTC_RESULTS(__HEDDLE_NVRTC_ENUMERATOR) } nvrtcResult;

typedef struct _nvrtcProgram* nvrtcProgram;

__HEDDLE_NVRTC_API const char* nvrtcGetErrorString(nvrtcResult result);
__HEDDLE_NVRTC_API nvrtcResult nvrtcVersion(int* major, int* minor);
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetNumSupportedArchs(int* count);
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetSupportedArchs(int* architectures);

__HEDDLE_NVRTC_API nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source,
                                                  const char* name, int headerCount,
                                                  const char* const* headers,
                                                  const char* const* headerNames);
__HEDDLE_NVRTC_API nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program);
__HEDDLE_NVRTC_API nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression);
__HEDDLE_NVRTC_API nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount,
                                                   const char* const* options);

/* The size of a text counts its final zero. The "CUBIN" is Heddle's container, and is empty unless
   the architecture was given as sm_NN. There is never any LTO IR. */
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* bytes);
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log);
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* bytes);
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* ptx);
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* bytes);
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* cubin);
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t* bytes);
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char* code);
__HEDDLE_NVRTC_API nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression,
                                                   const char** lowered);

#if defined(__cplusplus) && defined(NVRTC_GET_TYPE_NAME) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>

#include <string>
#include <typeinfo>

/* A host type's name as a source spells it, for use in a name expression. */
inline nvrtcResult nvrtcGetTypeName(const std::type_info& type, std::string* name) {
  char* demangled = abi::__cxa_demangle(type.name(), 0, 0, 0);
  if (!demangled) return NVRTC_ERROR_INTERNAL_ERROR;
  *name = demangled;
  free(demangled);
  return NVRTC_SUCCESS;
}

/* typeid drops references and qualifiers, but not those of a template's argument. */
template <class T>
struct __HeddleTypeOf {};

template <class T>
nvrtcResult nvrtcGetTypeName(std::string* name) {
  const nvrtcResult result = nvrtcGetTypeName(typeid(__HeddleTypeOf<T>), name);
  if (result != NVRTC_SUCCESS) return result;
  name->erase(name->rfind('>')).erase(0, name->find('<') + 1);
  return NVRTC_SUCCESS;
}
#endif

#endif
