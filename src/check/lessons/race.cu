// Two accesses to one place can happen in either order, and at least one is a write. The result
// then depends on timing, even if it has always come out right. What gives order depends on who
// races:
//
//   lanes of a warp      __syncwarp() or __syncthreads()
//   threads of a block   __syncthreads()
//   blocks               atomics, or a second kernel
//   streams              cudaEventRecord and cudaStreamWaitEvent
//   host and device      cudaDeviceSynchronize or cudaStreamSynchronize
__global__ void reverse(int* out) {
  __shared__ int stage[128];
  int t = threadIdx.x;
  stage[t] = 3 * t;
#ifdef FIXED
  __syncthreads();
#endif
  out[t] = stage[127 - t];
}

int main() {
  int* out;
  cudaMalloc(&out, 128 * sizeof(int));
  reverse<<<1, 128>>>(out);
  cudaFree(out);
}
