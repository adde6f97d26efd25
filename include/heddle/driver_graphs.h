/* The driver API's graphs. Part of cuda.h. */
#ifndef HEDDLE_DRIVER_GRAPHS_H
#define HEDDLE_DRIVER_GRAPHS_H

typedef struct CUgraph_st* CUgraph;
typedef struct CUgraphNode_st* CUgraphNode;
typedef CUlaunchAttributeID CUkernelNodeAttrID;
typedef CUlaunchAttributeValue CUkernelNodeAttrValue;

typedef struct CUDA_KERNEL_NODE_PARAMS_v2_st {
  CUfunction func;
  unsigned int gridDimX, gridDimY, gridDimZ;
  unsigned int blockDimX, blockDimY, blockDimZ;
  unsigned int sharedMemBytes;
  void** kernelParams;
  void** extra;
  CUkernel kern;
  CUcontext ctx;
} CUDA_KERNEL_NODE_PARAMS;

__HEDDLE_DRIVER_API_V2(cuGraphAddKernelNode, CUgraphNode* node, CUgraph graph,
                       const CUgraphNode* dependencies, size_t count,
                       const CUDA_KERNEL_NODE_PARAMS* parameters);
__HEDDLE_DRIVER_API(cuGraphKernelNodeSetAttribute, CUgraphNode node, CUkernelNodeAttrID attribute,
                    const CUkernelNodeAttrValue* value);

#endif
