/* The driver API's arrays, textures and surfaces. Included by cuda.h. */
#ifndef HEDDLE_DRIVER_TEXTURE_API_H
#define HEDDLE_DRIVER_TEXTURE_API_H

typedef struct CUmipmappedArray_st* CUmipmappedArray;
typedef unsigned long long CUtexObject;
typedef unsigned long long CUsurfObject;

#define __HEDDLE_BY_CHANNELS(before, after) before##1##after, before##2##after, before##4##after

typedef enum CUarray_format_enum {
  CU_AD_FORMAT_UNSIGNED_INT8 = 0x01,
  CU_AD_FORMAT_UNSIGNED_INT16,
  CU_AD_FORMAT_UNSIGNED_INT32,
  CU_AD_FORMAT_SIGNED_INT8 = 0x08,
  CU_AD_FORMAT_SIGNED_INT16,
  CU_AD_FORMAT_SIGNED_INT32,
  CU_AD_FORMAT_HALF = 0x10,
  CU_AD_FORMAT_FLOAT = 0x20,
  CU_AD_FORMAT_UNORM_INT8X1 = 0xc0,
  CU_AD_FORMAT_UNORM_INT8X2,
  CU_AD_FORMAT_UNORM_INT8X4,
  CU_AD_FORMAT_UNORM_INT16X1,
  CU_AD_FORMAT_UNORM_INT16X2,
  CU_AD_FORMAT_UNORM_INT16X4,
  CU_AD_FORMAT_SNORM_INT8X1,
  CU_AD_FORMAT_SNORM_INT8X2,
  CU_AD_FORMAT_SNORM_INT8X4,
  CU_AD_FORMAT_SNORM_INT16X1,
  CU_AD_FORMAT_SNORM_INT16X2,
  CU_AD_FORMAT_SNORM_INT16X4
} CUarray_format;

#define CUDA_ARRAY3D_LAYERED 0x01
#define CUDA_ARRAY3D_2DARRAY 0x01
#define CUDA_ARRAY3D_SURFACE_LDST 0x02
#define CUDA_ARRAY3D_CUBEMAP 0x04
#define CUDA_ARRAY3D_TEXTURE_GATHER 0x08

typedef struct CUDA_ARRAY_DESCRIPTOR_st {
  size_t Width, Height;
  CUarray_format Format;
  unsigned int NumChannels;
} CUDA_ARRAY_DESCRIPTOR;

typedef struct CUDA_ARRAY3D_DESCRIPTOR_st {
  size_t Width, Height, Depth;
  CUarray_format Format;
  unsigned int NumChannels, Flags;
} CUDA_ARRAY3D_DESCRIPTOR;

typedef enum CUresourcetype_enum {
  CU_RESOURCE_TYPE_ARRAY,
  CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
  CU_RESOURCE_TYPE_LINEAR,
  CU_RESOURCE_TYPE_PITCH2D
} CUresourcetype;

typedef struct CUDA_RESOURCE_DESC_st {
  CUresourcetype resType;
  union {
    struct {
      CUarray hArray;
    } array;
    struct {
      CUmipmappedArray hMipmappedArray;
    } mipmap;
    struct {
      CUdeviceptr devPtr;
      CUarray_format format;
      unsigned int numChannels;
      size_t sizeInBytes;
    } linear;
    struct {
      CUdeviceptr devPtr;
      CUarray_format format;
      unsigned int numChannels;
      size_t width, height, pitchInBytes;
    } pitch2D;
    struct {
      int reserved[32];
    } reserved;
  } res;
  unsigned int flags;
} CUDA_RESOURCE_DESC;

typedef enum CUaddress_mode_enum {
  CU_TR_ADDRESS_MODE_WRAP,
  CU_TR_ADDRESS_MODE_CLAMP,
  CU_TR_ADDRESS_MODE_MIRROR,
  CU_TR_ADDRESS_MODE_BORDER
} CUaddress_mode;

typedef enum CUfilter_mode_enum { CU_TR_FILTER_MODE_POINT, CU_TR_FILTER_MODE_LINEAR } CUfilter_mode;

#define CU_TRSF_READ_AS_INTEGER 0x01
#define CU_TRSF_NORMALIZED_COORDINATES 0x02
#define CU_TRSF_SRGB 0x10
#define CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION 0x20
#define CU_TRSF_SEAMLESS_CUBEMAP 0x40

typedef struct CUDA_TEXTURE_DESC_st {
  CUaddress_mode addressMode[3];
  CUfilter_mode filterMode;
  unsigned int flags, maxAnisotropy;
  CUfilter_mode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  float borderColor[4];
  int reserved[12];
} CUDA_TEXTURE_DESC;

typedef enum CUresourceViewFormat_enum {
  CU_RES_VIEW_FORMAT_NONE,
  __HEDDLE_BY_CHANNELS(CU_RES_VIEW_FORMAT_UINT_, X8),
  __HEDDLE_BY_CHANNELS(CU_RES_VIEW_FORMAT_SINT_, X8),
  __HEDDLE_BY_CHANNELS(CU_RES_VIEW_FORMAT_UINT_, X16),
  __HEDDLE_BY_CHANNELS(CU_RES_VIEW_FORMAT_SINT_, X16),
  __HEDDLE_BY_CHANNELS(CU_RES_VIEW_FORMAT_UINT_, X32),
  __HEDDLE_BY_CHANNELS(CU_RES_VIEW_FORMAT_SINT_, X32),
  __HEDDLE_BY_CHANNELS(CU_RES_VIEW_FORMAT_FLOAT_, X16),
  __HEDDLE_BY_CHANNELS(CU_RES_VIEW_FORMAT_FLOAT_, X32)
} CUresourceViewFormat;

#undef __HEDDLE_BY_CHANNELS

typedef struct CUDA_RESOURCE_VIEW_DESC_st {
  CUresourceViewFormat format;
  size_t width, height, depth;
  unsigned int firstMipmapLevel, lastMipmapLevel;
  unsigned int firstLayer, lastLayer;
  unsigned int reserved[16];
} CUDA_RESOURCE_VIEW_DESC;

/* Arrays. */
__HEDDLE_DRIVER_API_V2(cuArrayCreate, CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape);
__HEDDLE_DRIVER_API_V2(cuArray3DCreate, CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape);
__HEDDLE_DRIVER_API_V2(cuArrayGetDescriptor, CUDA_ARRAY_DESCRIPTOR* shape, CUarray array);
__HEDDLE_DRIVER_API_V2(cuArray3DGetDescriptor, CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array);
__HEDDLE_DRIVER_API(cuArrayDestroy, CUarray array);
__HEDDLE_DRIVER_API(cuMipmappedArrayCreate, CUmipmappedArray* mipmap,
                    const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned int levels);
__HEDDLE_DRIVER_API(cuMipmappedArrayGetLevel, CUarray* array, CUmipmappedArray mipmap,
                    unsigned int level);
__HEDDLE_DRIVER_API(cuMipmappedArrayDestroy, CUmipmappedArray mipmap);

/* Copies within an array's first row. Offsets are in bytes. */
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyHtoA, CUarray to, size_t offset, const void* from,
                              size_t bytes);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyHtoAAsync, CUarray to, size_t offset, const void* from,
                              size_t bytes, CUstream stream);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyAtoH, void* to, CUarray from, size_t offset, size_t bytes);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyAtoHAsync, void* to, CUarray from, size_t offset,
                              size_t bytes, CUstream stream);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyDtoA, CUarray to, size_t offset, CUdeviceptr from,
                              size_t bytes);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyAtoD, CUdeviceptr to, CUarray from, size_t offset,
                              size_t bytes);
__HEDDLE_DRIVER_STREAM_API_V2(cuMemcpyAtoA, CUarray to, size_t toOffset, CUarray from,
                              size_t fromOffset, size_t bytes);

/* Texture and surface objects. */
__HEDDLE_DRIVER_API(cuTexObjectCreate, CUtexObject* object, const CUDA_RESOURCE_DESC* resource,
                    const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view);
__HEDDLE_DRIVER_API(cuTexObjectDestroy, CUtexObject object);
__HEDDLE_DRIVER_API(cuTexObjectGetResourceDesc, CUDA_RESOURCE_DESC* resource, CUtexObject object);
__HEDDLE_DRIVER_API(cuTexObjectGetTextureDesc, CUDA_TEXTURE_DESC* sampling, CUtexObject object);
__HEDDLE_DRIVER_API(cuTexObjectGetResourceViewDesc, CUDA_RESOURCE_VIEW_DESC* view,
                    CUtexObject object);
__HEDDLE_DRIVER_API(cuSurfObjectCreate, CUsurfObject* object, const CUDA_RESOURCE_DESC* resource);
__HEDDLE_DRIVER_API(cuSurfObjectDestroy, CUsurfObject object);
__HEDDLE_DRIVER_API(cuSurfObjectGetResourceDesc, CUDA_RESOURCE_DESC* resource, CUsurfObject object);
__HEDDLE_DRIVER_API(cuDeviceGetTexture1DLinearMaxWidth, size_t* texels, CUarray_format format,
                    unsigned int channels, CUdevice device);

#endif
