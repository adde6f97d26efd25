// Only the pointer that an allocation gave can be freed, only once, and only by the matching
// function: cudaFree for cudaMalloc and cudaMallocManaged, cudaFreeHost for cudaMallocHost, and
// free for malloc. A wrong call fails, which few programs look at, or frees somebody else's memory.
int main() {
  float* pinned;
  cudaMallocHost(&pinned, 1024);
#ifndef FIXED
  cudaFree(pinned);
#endif
  cudaFreeHost(pinned);
}
