// New device memory, shared memory and local variables hold whatever was there before. That is
// often zero in a first run, so the bug hides. Copying such a value is fine. It is reported when it
// decides a branch, is used as an index, or is computed into a result.
__global__ void total(int* sum) { atomicAdd(sum, threadIdx.x); }

int main() {
  int* sum;
  cudaMalloc(&sum, sizeof(int));
#ifdef FIXED
  cudaMemset(sum, 0, sizeof(int));
#endif
  total<<<1, 64>>>(sum);
  cudaFree(sum);
}
