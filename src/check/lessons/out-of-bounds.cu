// An index leaves its array. A GPU rarely notices: the access lands in whatever lies next, and a
// different array goes wrong. The usual causes are a grid that was rounded up with no guard in the
// kernel, a size given in elements where bytes are meant, and a neighbour read at the edge.
__global__ void ramp(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifndef FIXED
  out[i] = 0.5f * i;  // 1024 threads, 1000 elements
#else
  if (i < n) out[i] = 0.5f * i;
#endif
}

int main() {
  const int n = 1000;
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  ramp<<<(n + 255) / 256, 256>>>(out, n);
  cudaFree(out);
}
