// Which accesses become plain vector loads and stores. The others name their array of indices.
#define KERNEL extern "C" __global__ void

// CHECK-LABEL: columns after vectorize
// CHECK-NOT: {{gather|scatter}}
// CHECK: load <16 x i32>
KERNEL columns(int* a, int n) { a[threadIdx.x * n + threadIdx.y] += 1; }

// CHECK-LABEL: patches after vectorize
// CHECK-NOT: {{gather|scatter}}
KERNEL patches(int* a, int n) {
  a[512 + threadIdx.x] = a[threadIdx.x / 32 * 8 * n / 16 + 7] + a[threadIdx.x / 32 * 8];
}

// CHECK-LABEL: pairs after vectorize
// CHECK-NOT: {{gather|scatter}}
KERNEL pairs(int* a, int n) { a[512 + (threadIdx.x ^ n)] = a[threadIdx.x ^ n]; }

// CHECK-LABEL: locals after vectorize
// CHECK-NOT: {{gather|scatter}}
KERNEL locals(int* a, int n) {
  int own[64];
  for (int i = 0; i < n; ++i) own[i] = a[threadIdx.x + i];
  a[512 + threadIdx.x] = own[n / 2];
}

// One locked instruction serves a whole group.
// CHECK-LABEL: counter after vectorize
// CHECK: vector.reduce.add
// CHECK-NEXT: atomicrmw add
KERNEL counter(int* a, int n) { atomicAdd(a + n, a[512 + threadIdx.x]); }

// Shared memory needs none.
// CHECK-LABEL: bins after vectorize
// CHECK-NOT: {{atomicrmw|cmpxchg}}
KERNEL bins(int* a, int n) {
  __shared__ int counts[256];
  counts[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&counts[a[threadIdx.x]], n);
  __syncthreads();
  a[threadIdx.x] = counts[threadIdx.x];
}

// The control for all the above.
// CHECK-LABEL: irregular after vectorize
// CHECK-DAG: gather
// CHECK-DAG: scatter
KERNEL irregular(int* a, int n) {
  const int index = __shfl_xor_sync(~0U, a[threadIdx.x], 1);
  a[512 + index] = a[index + n];
}

int main() {
  int* a;
  cudaMalloc(&a, 4096);
  columns<<<1, dim3(16, 16)>>>(a, 16);
  for (const auto kernel : {patches, pairs, locals, counter, bins, irregular}) {
    cudaMemset(a, 0, 4096);
    kernel<<<1, 256>>>(a, 16);
  }
  return cudaDeviceSynchronize();
}
