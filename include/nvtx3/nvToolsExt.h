/* NVTX: marks, ranges and names that a program offers to NVIDIA's profilers. Heddle loads no such
   tool, so each function does what NVTX does when none is attached: nothing. */
#ifndef NVTX_VERSION
#define NVTX_VERSION 3
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#define NVTX_API
#define NVTX_INLINE_STATIC static __inline__
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_SUCCESS 0
#define NVTX_FAIL 1

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st nvtxDomainRegistration, *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st nvtxStringRegistration, *nvtxStringHandle_t;
typedef struct nvtxResourceHandle* nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

#define NVTX_RESOURCE_MAKE_TYPE(family, index) \
  ((uint32_t)NVTX_RESOURCE_CLASS_##family << 16 | (index))
#define NVTX_RESOURCE_CLASS_GENERIC 1

typedef enum nvtxResourceGenericType_t {
  NVTX_RESOURCE_TYPE_UNKNOWN,
  NVTX_RESOURCE_TYPE_GENERIC_POINTER = NVTX_RESOURCE_MAKE_TYPE(GENERIC, 1),
  NVTX_RESOURCE_TYPE_GENERIC_HANDLE,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX
} nvtxResourceGenericType_t;

typedef struct nvtxResourceAttributes_v0 {
  uint16_t version, size;
  int32_t identifierType;
  union identifier_t {
    const void* pValue;
    uint64_t ullValue;
  } identifier;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxResourceAttributes_v0, nvtxResourceAttributes_t;
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))

/* A function that takes text, last, comes in two forms: A for char and W for wchar_t. */
#define __HEDDLE_NVTX(Result, name, result, ...) \
  NVTX_INLINE_STATIC Result name(__VA_ARGS__) { return result; }
#define __HEDDLE_NVTX_TEXT(Result, name, result, ...)              \
  __HEDDLE_NVTX(Result, name##A, result, __VA_ARGS__ char* __text) \
  __HEDDLE_NVTX(Result, name##W, result, __VA_ARGS__ wchar_t* __text)
#define __HEDDLE_NVTX_NAMES(kind, Handle) \
  __HEDDLE_NVTX_TEXT(void, nvtxName##kind, , Handle __handle, const)

#ifdef NVTX_DISABLE
#define __HEDDLE_NVTX_DEPTH 0
#else
#define __HEDDLE_NVTX_DEPTH NVTX_NO_PUSH_POP_TRACKING
#endif
#define __HEDDLE_DOMAIN nvtxDomainHandle_t __domain
#define __HEDDLE_EVENT const nvtxEventAttributes_t* __event

__HEDDLE_NVTX(void, nvtxInitialize, , const void* __reserved)
__HEDDLE_NVTX_TEXT(void, nvtxMark, , const)
__HEDDLE_NVTX(void, nvtxMarkEx, , __HEDDLE_EVENT)
__HEDDLE_NVTX_TEXT(nvtxRangeId_t, nvtxRangeStart, 0, const)
__HEDDLE_NVTX(nvtxRangeId_t, nvtxRangeStartEx, 0, __HEDDLE_EVENT)
__HEDDLE_NVTX(void, nvtxRangeEnd, , nvtxRangeId_t __range)
__HEDDLE_NVTX_TEXT(int, nvtxRangePush, __HEDDLE_NVTX_DEPTH, const)
__HEDDLE_NVTX(int, nvtxRangePushEx, __HEDDLE_NVTX_DEPTH, __HEDDLE_EVENT)
__HEDDLE_NVTX(int, nvtxRangePop, __HEDDLE_NVTX_DEPTH, void)
__HEDDLE_NVTX_NAMES(Category, uint32_t)
__HEDDLE_NVTX_NAMES(OsThread, uint32_t)

__HEDDLE_NVTX_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, NULL, const)
__HEDDLE_NVTX(void, nvtxDomainDestroy, , __HEDDLE_DOMAIN)
__HEDDLE_NVTX(void, nvtxDomainMarkEx, , __HEDDLE_DOMAIN, __HEDDLE_EVENT)
__HEDDLE_NVTX(nvtxRangeId_t, nvtxDomainRangeStartEx, 0, __HEDDLE_DOMAIN, __HEDDLE_EVENT)
__HEDDLE_NVTX(void, nvtxDomainRangeEnd, , __HEDDLE_DOMAIN, nvtxRangeId_t __range)
__HEDDLE_NVTX(int, nvtxDomainRangePushEx, __HEDDLE_NVTX_DEPTH, __HEDDLE_DOMAIN, __HEDDLE_EVENT)
__HEDDLE_NVTX(int, nvtxDomainRangePop, __HEDDLE_NVTX_DEPTH, __HEDDLE_DOMAIN)
__HEDDLE_NVTX_TEXT(void, nvtxDomainNameCategory, , __HEDDLE_DOMAIN, uint32_t __category, const)
__HEDDLE_NVTX_TEXT(nvtxStringHandle_t, nvtxDomainRegisterString, NULL, __HEDDLE_DOMAIN, const)
__HEDDLE_NVTX(nvtxResourceHandle_t, nvtxDomainResourceCreate, NULL, __HEDDLE_DOMAIN,
              nvtxResourceAttributes_t* __resource)
__HEDDLE_NVTX(void, nvtxDomainResourceDestroy, , nvtxResourceHandle_t __resource)

#undef __HEDDLE_EVENT
#undef __HEDDLE_DOMAIN
#undef __HEDDLE_NVTX_DEPTH

#ifdef UNICODE
#define __HEDDLE_NVTX_FORM(name) name##W
#else
#define __HEDDLE_NVTX_FORM(name) name##A
#endif
#define nvtxMark __HEDDLE_NVTX_FORM(nvtxMark)
#define nvtxRangeStart __HEDDLE_NVTX_FORM(nvtxRangeStart)
#define nvtxRangePush __HEDDLE_NVTX_FORM(nvtxRangePush)
#define nvtxNameCategory __HEDDLE_NVTX_FORM(nvtxNameCategory)
#define nvtxNameOsThread __HEDDLE_NVTX_FORM(nvtxNameOsThread)
#define nvtxDomainCreate __HEDDLE_NVTX_FORM(nvtxDomainCreate)
#define nvtxDomainNameCategory __HEDDLE_NVTX_FORM(nvtxDomainNameCategory)
#define nvtxDomainRegisterString __HEDDLE_NVTX_FORM(nvtxDomainRegisterString)

#endif
