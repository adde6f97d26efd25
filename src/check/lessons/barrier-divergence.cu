// __syncthreads() waits for the whole block, so all of its threads must reach the same call. Inside
// a branch or a loop that they take differently, the kernel may hang or let threads through too
// soon. Threads that have returned are not waited for.
__global__ void rotate(int* out, int n) {
  __shared__ int stage[64];
  int t = threadIdx.x;
  int value = -1;
#ifndef FIXED
  if (t < n) {
    stage[t] = t;
    __syncthreads();
    value = stage[(t + 1) % n];
  }
#else
  if (t < n) stage[t] = t;
  __syncthreads();
  if (t < n) value = stage[(t + 1) % n];
#endif
  out[t] = value;
}

int main() {
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  rotate<<<1, 64>>>(out, 40);
  cudaFree(out);
}
