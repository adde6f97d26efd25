/* The runtime API's functions for arrays, textures and surfaces. Included by cuda_runtime_api.h. */
#ifndef HEDDLE_TEXTURE_API_H
#define HEDDLE_TEXTURE_API_H

/* Arrays. */
__HEDDLE_API struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                                enum cudaChannelFormatKind kind);
__HEDDLE_API cudaError_t cudaMallocArray(cudaArray_t* array,
                                         const struct cudaChannelFormatDesc* format, size_t width,
                                         size_t height __HEDDLE_OR(0),
                                         unsigned int flags __HEDDLE_OR(0));
__HEDDLE_API cudaError_t cudaMalloc3DArray(cudaArray_t* array,
                                           const struct cudaChannelFormatDesc* format,
                                           struct cudaExtent extent,
                                           unsigned int flags __HEDDLE_OR(0));
__HEDDLE_API cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                                  const struct cudaChannelFormatDesc* format,
                                                  struct cudaExtent extent, unsigned int levels,
                                                  unsigned int flags __HEDDLE_OR(0));
__HEDDLE_API cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array,
                                                    cudaMipmappedArray_const_t mipmap,
                                                    unsigned int level);
__HEDDLE_API cudaError_t cudaFreeArray(cudaArray_t array);
__HEDDLE_API cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap);
__HEDDLE_API cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc* format,
                                          struct cudaExtent* extent, unsigned int* flags,
                                          cudaArray_t array);
__HEDDLE_API cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc* format,
                                            cudaArray_const_t array);

/* Copies of rectangles. Columns and widths are in bytes. */
__HEDDLE_STREAM_API(cudaMemcpy2DToArray, cudaArray_t to, size_t column, size_t row,
                    const void* from, size_t pitch, size_t width, size_t height,
                    enum cudaMemcpyKind kind);
__HEDDLE_STREAM_API(cudaMemcpy2DToArrayAsync, cudaArray_t to, size_t column, size_t row,
                    const void* from, size_t pitch, size_t width, size_t height,
                    enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAM_API(cudaMemcpy2DFromArray, void* to, size_t pitch, cudaArray_const_t from,
                    size_t column, size_t row, size_t width, size_t height,
                    enum cudaMemcpyKind kind);
__HEDDLE_STREAM_API(cudaMemcpy2DFromArrayAsync, void* to, size_t pitch, cudaArray_const_t from,
                    size_t column, size_t row, size_t width, size_t height,
                    enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAM_API(cudaMemcpy2DArrayToArray, cudaArray_t to, size_t toColumn, size_t toRow,
                    cudaArray_const_t from, size_t fromColumn, size_t fromRow, size_t width,
                    size_t height, enum cudaMemcpyKind kind __HEDDLE_OR(cudaMemcpyDeviceToDevice));

/* Copies that run on from the end of one row to the start of the next. */
__HEDDLE_STREAM_API(cudaMemcpyToArray, cudaArray_t to, size_t column, size_t row, const void* from,
                    size_t bytes, enum cudaMemcpyKind kind);
__HEDDLE_STREAM_API(cudaMemcpyToArrayAsync, cudaArray_t to, size_t column, size_t row,
                    const void* from, size_t bytes, enum cudaMemcpyKind kind,
                    cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAM_API(cudaMemcpyFromArray, void* to, cudaArray_const_t from, size_t column,
                    size_t row, size_t bytes, enum cudaMemcpyKind kind);
__HEDDLE_STREAM_API(cudaMemcpyFromArrayAsync, void* to, cudaArray_const_t from, size_t column,
                    size_t row, size_t bytes, enum cudaMemcpyKind kind,
                    cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_STREAM_API(cudaMemcpyArrayToArray, cudaArray_t to, size_t toColumn, size_t toRow,
                    cudaArray_const_t from, size_t fromColumn, size_t fromRow, size_t bytes,
                    enum cudaMemcpyKind kind __HEDDLE_OR(cudaMemcpyDeviceToDevice));

/* Texture and surface objects. */
__HEDDLE_API cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object,
                                                 const struct cudaResourceDesc* resource,
                                                 const struct cudaTextureDesc* sampling,
                                                 const struct cudaResourceViewDesc* view);
__HEDDLE_API cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object);
__HEDDLE_API cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc* resource,
                                                          cudaTextureObject_t object);
__HEDDLE_API cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc* sampling,
                                                         cudaTextureObject_t object);
__HEDDLE_API cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc* view,
                                                              cudaTextureObject_t object);
__HEDDLE_API cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object,
                                                 const struct cudaResourceDesc* resource);
__HEDDLE_API cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object);
__HEDDLE_API cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc* resource,
                                                          cudaSurfaceObject_t object);
__HEDDLE_API cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(
    size_t* texels, const struct cudaChannelFormatDesc* format, int device);

/* Texture and surface references, which CUDA 12 removed. */
__HEDDLE_API cudaError_t cudaBindTexture(size_t* offset, const struct textureReference* reference,
                                         const void* pointer,
                                         const struct cudaChannelFormatDesc* format,
                                         size_t bytes __HEDDLE_OR(~0U));
__HEDDLE_API cudaError_t cudaBindTexture2D(size_t* offset, const struct textureReference* reference,
                                           const void* pointer,
                                           const struct cudaChannelFormatDesc* format, size_t width,
                                           size_t height, size_t pitch);
__HEDDLE_API cudaError_t cudaBindTextureToArray(const struct textureReference* reference,
                                                cudaArray_const_t array,
                                                const struct cudaChannelFormatDesc* format);
__HEDDLE_API cudaError_t cudaBindTextureToMipmappedArray(
    const struct textureReference* reference, cudaMipmappedArray_const_t mipmap,
    const struct cudaChannelFormatDesc* format);
__HEDDLE_API cudaError_t cudaUnbindTexture(const struct textureReference* reference);
__HEDDLE_API cudaError_t cudaGetTextureAlignmentOffset(size_t* offset,
                                                       const struct textureReference* reference);
__HEDDLE_API cudaError_t cudaGetTextureReference(const struct textureReference** reference,
                                                 const void* symbol);
__HEDDLE_API cudaError_t cudaBindSurfaceToArray(const struct surfaceReference* reference,
                                                cudaArray_const_t array,
                                                const struct cudaChannelFormatDesc* format);
__HEDDLE_API cudaError_t cudaGetSurfaceReference(const struct surfaceReference** reference,
                                                 const void* symbol);

#endif
