// The second file of child_work.cu.

// Each file has a kernel of this name.
static __global__ void mark(int* number) { *number += 10; }

__global__ void addHundred(int* number) { *number += 100; }

__device__ void launchLibraryMark(int* number) { mark<<<1, 1>>>(number); }
