// What the analyses decide. Each kernel's dump comes when it is launched.
#define KERNEL extern "C" __global__ void

// CHECK-LABEL: rows after plan
// CHECK: structured schedule
// CHECK-DAG: and i32 {{.*}}, 15 ; rows of 16, stride 1
// CHECK-DAG: lshr i32 {{.*}}, 4 ; rows of 16, stride 0
KERNEL rows(int* a, int n) { a[threadIdx.y * n + threadIdx.x] += __shfl_sync(~0U, a[0], 1); }

// CHECK-LABEL: kept after plan
// CHECK: heddle.thread{{.*}}, recomputed
// CHECK: once
// CHECK-DAG: phi float {{.*}} ; varying, slot
// CHECK-DAG: phi i32 {{.*}} ; uniform, shared
KERNEL kept(float* a, int n) {
  __shared__ float tile[256];
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    tile[threadIdx.x] = a[i * 256 + threadIdx.x];
    __syncthreads();
    sum += tile[255 - threadIdx.x];
    __syncthreads();
  }
  a[threadIdx.x] = sum;
}

// CHECK-LABEL: clamped after plan
// CHECK: heddle.every_lane
KERNEL clamped(int* a, int n) { a[n + threadIdx.x] = a[min(threadIdx.x + 1, n)]; }

// An index that comes from data gets no second version.
// CHECK-LABEL: indirect after plan
// CHECK-NOT: heddle.every_lane
KERNEL indirect(int* a, int n) { a[512 + threadIdx.x] = a[min(a[threadIdx.x], n)]; }

// CHECK-LABEL: uneven after plan
// CHECK: structured schedule, 1 lanes
KERNEL uneven(int* a, int n) {
  int sum = 0;
  for (int j = a[threadIdx.x]; j < a[threadIdx.x + 1]; ++j) sum += a[n + j] * a[a[j]];
  a[512 + threadIdx.x] = sum;
}

// CHECK-LABEL: leaps after plan
// CHECK: heddle.prefetch
KERNEL leaps(int* a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) ++a[i];
}

// One long run needs no help.
// CHECK-LABEL: runs after plan
// CHECK-NOT: heddle.prefetch
KERNEL runs(int* a, int n) { a[blockIdx.x * blockDim.x + threadIdx.x] = n; }

// CHECK-LABEL: locks after plan
// CHECK: general schedule, because a loop may wait for another thread
KERNEL locks(int* a, int n) {
  while (atomicCAS(&a[900], 0, 1) != 0) {
  }
  a[901] += n;
  atomicExch(&a[900], 0);
}

// CHECK-LABEL: relays after plan
// CHECK: general schedule, because a loop may wait for another thread
KERNEL relays(int* a, int n) {
  __shared__ int seen;
  do {
    __syncthreads();
    if (threadIdx.x == 0) seen = static_cast<volatile int*>(a)[n];
    __syncthreads();
  } while (seen != 0);
}

// Retrying with the value just seen waits for nobody.
// CHECK-LABEL: retries after plan
// CHECK: structured schedule
KERNEL retries(int* a, int n) {
  int seen = a[0], assumed;
  do {
    assumed = seen;
    seen = atomicCAS(a, assumed, assumed * n);
  } while (seen != assumed);
}

int main() {
  int* a;
  cudaMalloc(&a, 4096);
  const auto launch = [&](void (*kernel)(int*, int), dim3 block) {
    cudaMemset(a, 0, 4096);
    kernel<<<1, block>>>(a, 16);
  };
  launch(rows, dim3(16, 16));
  kept<<<1, 256>>>(reinterpret_cast<float*>(a), 2);
  for (const auto kernel : {clamped, indirect, uneven, leaps, runs, locks, relays, retries})
    launch(kernel, 256);
  return cudaDeviceSynchronize();
}
