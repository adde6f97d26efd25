// Freed memory often keeps its contents for a while, so the program seems to work until a later
// allocation takes its place. Look for a free inside a loop, or a destructor that runs too soon.
__global__ void count(int* data) { data[threadIdx.x] = threadIdx.x; }

int main() {
  int* data;
  cudaMalloc(&data, 32 * sizeof(int));
#ifndef FIXED
  cudaFree(data);
  count<<<1, 32>>>(data);
#else
  count<<<1, 32>>>(data);
  cudaFree(data);
#endif
}
