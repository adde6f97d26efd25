// Kernels whose counters an H100 gave to Nsight Compute: patterns.tsv, made by record.py.
// Each is launched once, with 8 blocks of 256 threads.
#include <initializer_list>

constexpr int kBlocks = 8, kThreads = 256, kWords = 1 << 16;

struct Point {
  float x, y, z;
};
struct alignas(16) Quad {
  float a, b, c, d;
};

__constant__ float weights[64];

#define KERNEL(name) extern "C" __global__ void name(const float* in, float* out, int n)
#define THREAD const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t
#define TILE(type, words)                                \
  THREAD;                                                \
  __shared__ type tile[words];                           \
  for (int k = 0; k < (words) / kThreads; ++k) {         \
    tile[k * kThreads + t] = type(in[k * kThreads + i]); \
  }                                                      \
  __syncthreads()

// Global memory.
KERNEL(copy_bytes) {
  THREAD;
  reinterpret_cast<char*>(out)[i] = reinterpret_cast<const char*>(in)[i + n];
}
KERNEL(copy_doubles) {
  THREAD;
  reinterpret_cast<double*>(out)[i] = reinterpret_cast<const double*>(in)[i + 1];
}
KERNEL(copy_float2) {
  THREAD;
  reinterpret_cast<float2*>(out)[i] = reinterpret_cast<const float2*>(in)[2 * i];
}
KERNEL(copy_points) {
  THREAD;
  reinterpret_cast<Point*>(out)[i] = reinterpret_cast<const Point*>(in)[i];
}
KERNEL(copy_quads) {
  THREAD;
  reinterpret_cast<Quad*>(out)[i] = reinterpret_cast<const Quad*>(in)[i];
}
KERNEL(two_fields_of_float4) {
  THREAD;
  const float4 value = reinterpret_cast<const float4*>(in)[i];
  out[i] = value.x + value.z;
}
KERNEL(three_fields_of_float4) {
  THREAD;
  const float4 value = reinterpret_cast<const float4*>(in)[i];
  out[i] = value.x + value.y + value.z;
}
KERNEL(neighbours) {
  THREAD;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}
KERNEL(reversed) {
  THREAD;
  out[kWords - 1 - i] = __ldg(in + (i ^ 21) * 3);
}
KERNEL(broadcast) {
  THREAD;
  out[i] = in[blockIdx.x] + in[t / 8 * 64];
}

// Branches.
KERNEL(guarded) {
  THREAD;
  if (i % 3 == 0 && i < 1000) out[i] = in[i];
}
KERNEL(ragged_loop) {
  THREAD;
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < t % 7; ++k) sum += in[k * 2048 + i];
  out[i] = sum;
}
KERNEL(ragged_unrolled_loop) {
  THREAD;
  float sum = 0;
  for (int k = 0; k < t % n; ++k) sum += in[k * 2048 + i];
  out[i] = sum;
}
KERNEL(either_array) {
  THREAD;
  if (t % 2 == 0) {
    out[i] = in[i] * 2;
  } else {
    out[i] = in[i + 4096] + 1;
  }
}
KERNEL(either_place) {
  THREAD;
  if (t % 2 == 0) {
    out[i] = 1;
  } else {
    out[i + 4096] = 2;
  }
}
KERNEL(grid_stride) {
  THREAD;
  for (int k = i; k < 500 * n; k += gridDim.x * blockDim.x) out[k] = in[k];
}

// Shared accesses that ptxas may merge.
KERNEL(merge_four) {
  TILE(float, 1024);
  out[i] = tile[4 * t] + tile[4 * t + 1] + tile[4 * t + 2] + tile[4 * t + 3];
}
KERNEL(merge_first_three) {
  TILE(float, 1024);
  out[i] = tile[4 * t] + tile[4 * t + 1] + tile[4 * t + 2];
}
KERNEL(merge_last_three) {
  TILE(float, 1024);
  out[i] = tile[4 * t + 1] + tile[4 * t + 2] + tile[4 * t + 3];
}
KERNEL(merge_three_with_gap) {
  TILE(float, 1024);
  out[i] = tile[4 * t] + tile[4 * t + 1] + tile[4 * t + 3];
}
KERNEL(merge_two) {
  TILE(float, 1024);
  out[i] = tile[2 * t] + tile[2 * t + 1];
}
KERNEL(two_with_gap) {
  TILE(float, 1024);
  out[i] = tile[4 * t] + tile[4 * t + 2];
}
KERNEL(middle_two) {
  TILE(float, 1024);
  out[i] = tile[4 * t + 1] + tile[4 * t + 2];
}
KERNEL(unaligned_window) {
  TILE(float, 1024);
  out[i] = tile[t] + tile[t + 1] + tile[t + 2] + tile[t + 3];
}
KERNEL(merge_doubles) {
  TILE(double, 1024);
  out[i] = float(tile[2 * t] * tile[2 * t + 1]);
}
KERNEL(merge_shorts) {
  TILE(short, 2048);
  int sum = 0;
  for (int k = 0; k < 8; ++k) sum = sum * n + tile[8 * t + k];
  out[i] = float(sum);
}
KERNEL(merge_bytes) {
  TILE(char, 1024);
  int sum = 0;
  for (int k = 0; k < 4; ++k) sum = sum * n + tile[4 * t + k];
  out[i] = float(sum);
}
KERNEL(merge_row) {
  TILE(float, 1024);
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += tile[t / 32 * 32 + k] * tile[k * 32 + t % 32];
  out[i] = sum;
}
KERNEL(padded_row) {
  TILE(float, 1024);
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += tile[t / 16 * 17 + k];
  out[i] = sum;
}
KERNEL(row_padded_by_two) {
  TILE(float, 1024);
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += tile[t / 16 * 18 + k];
  out[i] = sum;
}
KERNEL(merge_in_long_loop) {
  TILE(float, 1024);
  float sum = 0;
  for (int k = 0; k < 1024; ++k) sum = sum * 0.5f + tile[k];
  out[i] = sum;
}
KERNEL(merge_in_counted_loop) {
  TILE(float, 1024);
  float sum = 0;
  for (int k = 0; k < 4 * n; ++k) sum = sum * 0.5f + tile[k];
  out[i] = sum;
}
KERNEL(rolled_loop) {
  TILE(float, 1024);
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < 16; ++k) sum = sum * 0.5f + tile[k];
  out[i] = sum;
}
KERNEL(merge_across_global_store) {
  TILE(float, 1024);
  for (int k = 0; k < 4; ++k) out[k * 2048 + i] = tile[4 * t + k];
}
KERNEL(loads_around_shared_store) {
  TILE(float, 1024);
  const float first = tile[2 * t];
  tile[(t + n) % 256 + 512] = first;
  out[i] = tile[2 * t + 1];
}
KERNEL(merge_stores) {
  THREAD;
  __shared__ float tile[1024];
  for (int k = 0; k < 4; ++k) tile[4 * t + k] = in[k * 2048 + i];
  __syncthreads();
  out[i] = tile[t + n];
}
KERNEL(three_stores) {
  THREAD;
  __shared__ float tile[1024];
  for (int k = 0; k < 3; ++k) tile[4 * t + k] = in[k * 2048 + i];
  __syncthreads();
  out[i] = tile[4 * (t ^ n)];
}
KERNEL(merge_in_dynamic_memory) {
  THREAD;
  extern __shared__ float dynamic[];
  dynamic[t] = in[i];
  __syncthreads();
  out[i] =
      dynamic[t / 4 * 4] + dynamic[t / 4 * 4 + 1] + dynamic[t / 4 * 4 + 2] + dynamic[t / 4 * 4 + 3];
}
KERNEL(after_odd_array) {
  THREAD;
  __shared__ float odd[257], tile[256];
  odd[t] = tile[t] = in[i];
  __syncthreads();
  const float* row = tile + t / 8 * 8;
  out[i] = odd[t ^ n] + row[0] + row[1] + row[2] + row[3] + row[4] + row[5] + row[6] + row[7];
}
KERNEL(shared_points) {
  THREAD;
  __shared__ Point points[kThreads];
  points[t] = reinterpret_cast<const Point*>(in)[i];
  __syncthreads();
  out[i] = points[t ^ 1].x * points[t ^ 1].y + points[t ^ 1].z;
}

// Other kinds of memory.
KERNEL(local_array) {
  THREAD;
  float table[32];
  for (int k = 0; k < 32; ++k) table[k] = float(k * t);
  table[n] = in[i];
  out[i] = table[n + 1] + table[(t + n) % 32];
}
KERNEL(constants) {
  THREAD;
  out[i] = weights[n] + weights[t % 4] + weights[5];
}
KERNEL(global_atomics) {
  THREAD;
  atomicAdd(out + t % 4, in[i]);
  out[4096 + i] = float(atomicMax(reinterpret_cast<int*>(out) + 64 + i, t));
}
KERNEL(shared_atomics) {
  THREAD;
  __shared__ int bins[kThreads];
  bins[t] = 0;
  __syncthreads();
  atomicAdd(bins + t % 8 * 32, t);
  __syncthreads();
  out[i] = float(bins[t]);
}
KERNEL(shuffles) {
  THREAD;
  float value = in[i];
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
  if (t % 32 == 0) out[i / 32] = value;
}
KERNEL(arithmetic) {
  THREAD;
  const float x = in[i];
  out[i] = float(fma(double(fmaf(x, x, 3.0f) * x), 1.1, 0.3));
}

int main() {
  float *in, *out;
  cudaMalloc(&in, kWords * sizeof(float));
  cudaMalloc(&out, kWords * sizeof(float));
  cudaMemset(in, 0, kWords * sizeof(float));
  cudaMemset(out, 0, kWords * sizeof(float));
  for (const auto kernel : {copy_bytes,
                            copy_doubles,
                            copy_float2,
                            copy_points,
                            copy_quads,
                            two_fields_of_float4,
                            three_fields_of_float4,
                            neighbours,
                            reversed,
                            broadcast,
                            guarded,
                            ragged_loop,
                            ragged_unrolled_loop,
                            either_array,
                            either_place,
                            grid_stride,
                            merge_four,
                            merge_first_three,
                            merge_last_three,
                            merge_three_with_gap,
                            merge_two,
                            two_with_gap,
                            middle_two,
                            unaligned_window,
                            merge_doubles,
                            merge_shorts,
                            merge_bytes,
                            merge_row,
                            padded_row,
                            row_padded_by_two,
                            merge_in_long_loop,
                            merge_in_counted_loop,
                            rolled_loop,
                            merge_across_global_store,
                            loads_around_shared_store,
                            merge_stores,
                            three_stores,
                            merge_in_dynamic_memory,
                            after_odd_array,
                            shared_points,
                            local_array,
                            constants,
                            global_atomics,
                            shared_atomics,
                            shuffles,
                            arithmetic}) {
    kernel<<<kBlocks, kThreads, kThreads * sizeof(float)>>>(in, out, 16);
  }
  return cudaDeviceSynchronize();
}
