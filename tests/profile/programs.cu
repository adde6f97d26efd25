// Small programs for reports.py. The argument chooses one.
#include <unistd.h>

#include <cstdio>
#include <string>
#include <vector>

constexpr int kSide = 512, kTile = 32, kBytes = kSide * kSide * sizeof(float);

__global__ void naive(const float* in, float* out) {
  const int x = blockIdx.x * kTile + threadIdx.x, y = blockIdx.y * kTile + threadIdx.y;
  out[x * kSide + y] = in[y * kSide + x];  // strided store
}

template <int kPadding>
__global__ void tiled(const float* in, float* out) {
  __shared__ float tile[kTile][kTile + kPadding];
  const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  tile[y][x] = in[(top + y) * kSide + left + x];
  __syncthreads();
  out[(left + y) * kSide + top + x] = tile[x][y];  // column of the tile
}

__global__ void scale(float* data) { data[blockIdx.x * blockDim.x + threadIdx.x] *= 3; }

__global__ void branchy(float* data) {
  float value = data[threadIdx.x];
  if (threadIdx.x % 4 == 0) {  // one lane in four
#pragma unroll 1
    for (int k = 0; k < 100; ++k) value = fmaf(value, value, 1);
  }
  __syncthreads();
  data[threadIdx.x] = value;
}

__device__ __noinline__ float fetch(const float* anywhere) { return *anywhere; }

// Half of each warp's lanes reach shared memory, and half global memory.
__global__ void generic(float* data) {
  __shared__ float staged[64];
  staged[threadIdx.x] = 1;
  data[threadIdx.x] = fetch(threadIdx.x < 16 ? staged + 2 * threadIdx.x : data + threadIdx.x);
}

__global__ void sample(cudaTextureObject_t texture, float* out) {
  out[threadIdx.x] = tex1Dfetch<float>(texture, threadIdx.x);
}

// The blocks wait for each other, so each runs in several turns.
__global__ void meet(unsigned* arrived, float* out) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) continue;
  }
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

float *in, *out;

void transposes() {
  const std::vector<float> host(kSide * kSide);
  cudaMemcpy(in, host.data(), kBytes, cudaMemcpyHostToDevice);
  const dim3 grid(kSide / kTile, kSide / kTile), block(kTile, kTile);
  naive<<<grid, block>>>(in, out);
  tiled<0><<<grid, block>>>(in, out);
  tiled<1><<<grid, block>>>(in, out);
}

void kinds() {
  branchy<<<1, 64>>>(in);
  generic<<<1, 32>>>(in);
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {in, cudaCreateChannelDesc<float>(), kBytes};
  const cudaTextureDesc plain{};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &plain, nullptr);
  sample<<<1, 96>>>(texture, out);
  cudaMemset(in, 0, sizeof(unsigned));
  meet<<<8, 64>>>(reinterpret_cast<unsigned*>(in), out);
}

void pipeline() {
  float* pinned;
  cudaMallocHost(&pinned, 2 * kBytes);
  for (const int half : {0, 1}) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    float *host = pinned + half * kSide * kSide, *device = half == 0 ? in : out;
    cudaMemcpyAsync(device, host, kBytes, cudaMemcpyHostToDevice, stream);
    scale<<<kSide, kSide, 0, stream>>>(device);
    cudaMemcpyAsync(host, device, kBytes, cudaMemcpyDeviceToHost, stream);
  }
}

// The host writes it all, and then reads the first page through a system call.
void managed() {
  float* shared;
  cudaMallocManaged(&shared, kBytes);
  cudaMemset(in, 0, kBytes);  // Other work in between must not hide the host's writes.
  for (int i = 0; i < kSide * kSide; ++i) shared[i] = 2;
  for (int round = 0; round < 2; ++round) {
    scale<<<kSide, kSide>>>(shared);
    cudaDeviceSynchronize();
  }
  int ends[2];
  float first = 0;
  if (pipe(ends) != 0 || write(ends[1], shared, 4) != 4 || read(ends[0], &first, 4) != 4) exit(1);
  printf("%g\n", first);
}

int main(int argc, char** argv) {
  cudaMalloc(&in, kBytes);
  cudaMalloc(&out, kBytes);
  const std::string program = argc > 1 ? argv[1] : "";
  if (program == "transposes") transposes();
  if (program == "kinds") kinds();
  if (program == "pipeline") pipeline();
  if (program == "managed") managed();
  if (program == "fault") scale<<<1, 32>>>(nullptr);
  for (int k = 0; program == "launches" && k < 5000; ++k) scale<<<1, 32>>>(in);
  // Nothing waits for the last kernels, as in many a first program.
  return program == "fault" ? cudaDeviceSynchronize() != cudaSuccess : 0;
}
