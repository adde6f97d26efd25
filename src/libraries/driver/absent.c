/* Functions that Heddle lacks, but that hand-written loaders look up before anything else, and give
   up without. Each fails by name if it is called. */

#include <cuda.h>
#include <stdio.h>

#define ABSENT(name)                                                 \
  CUresult absent_##name(void) __asm__(#name) __attribute__((weak)); \
  CUresult absent_##name(void) {                                     \
    fputs("heddle: " #name " is not supported\n", stderr);           \
    return CUDA_ERROR_NOT_SUPPORTED;                                 \
  }

ABSENT(cuGetExportTable)
ABSENT(cuGraphicsMapResources)
ABSENT(cuGraphicsUnmapResources)
ABSENT(cuGraphicsUnregisterResource)
ABSENT(cuGraphicsResourceSetMapFlags)
ABSENT(cuGraphicsResourceGetMappedPointer)
ABSENT(cuGraphicsResourceGetMappedPointer_v2)
ABSENT(cuGraphicsSubResourceGetMappedArray)
ABSENT(cuModuleGetTexRef)
ABSENT(cuModuleGetSurfRef)
ABSENT(cuParamSetTexRef)
ABSENT(cuSurfRefGetArray)
ABSENT(cuSurfRefSetArray)
ABSENT(cuTexRefCreate)
ABSENT(cuTexRefDestroy)
ABSENT(cuTexRefGetAddress_v2)
ABSENT(cuTexRefGetAddressMode)
ABSENT(cuTexRefGetArray)
ABSENT(cuTexRefGetFilterMode)
ABSENT(cuTexRefGetFlags)
ABSENT(cuTexRefGetFormat)
ABSENT(cuTexRefSetAddress_v2)
ABSENT(cuTexRefSetAddress2D_v2)
ABSENT(cuTexRefSetAddress2D_v3)
ABSENT(cuTexRefSetAddressMode)
ABSENT(cuTexRefSetArray)
ABSENT(cuTexRefSetFilterMode)
ABSENT(cuTexRefSetFlags)
ABSENT(cuTexRefSetFormat)
