// An access of N bytes needs an address that is a multiple of N, or a GPU stops the kernel. Memory
// from cudaMalloc starts aligned, so the cause is nearly always a cast to a wider type at an
// offset.
__global__ void clear(float* row) { reinterpret_cast<float4*>(row)[threadIdx.x] = {0, 0, 0, 0}; }

int main() {
#ifndef FIXED
  const int pitch = 66;  // The second row starts at byte 264.
#else
  const int pitch = 68;  // A multiple of 4 floats.
#endif
  float* matrix;
  cudaMalloc(&matrix, 2 * pitch * sizeof(float));
  clear<<<1, 16>>>(matrix + pitch);
  cudaFree(matrix);
}
