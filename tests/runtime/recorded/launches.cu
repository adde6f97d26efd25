// Launching through the API, the attributes of kernels, and occupancy.
#include "../probe.h"

__global__ void add(int* total, char small, double wide) { atomicAdd(total, small + int(wide)); }

__global__ void nothing() {}

__global__ void __launch_bounds__(96) tiled(int* p) {
  __shared__ int tile[1000];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  *p = tile[p[1]];
}

static void notAKernel() {}

static void launching(int* total) {
  char small = 1;
  double wide = 2;
  void* arguments[] = {&total, &small, &wide};
  SHOW(cudaLaunchKernel(add, 2, 3, arguments));
  SHOW(cudaLaunchKernel(add, 2, 3, nullptr));
  SHOW(cudaLaunchKernel(nothing, 2, 3, nullptr));
  SHOW(cudaLaunchKernel(notAKernel, 1, 1, arguments));
  SHOW(cudaLaunchKernel((void*)nullptr, 1, 1, arguments));
  SHOW(cudaLaunchKernel(add, 0, 1, arguments));
  SHOW_LAUNCH(nothing<<<1u << 31, 1>>>());
  SHOW_LAUNCH(nothing<<<dim3(1, 1, 65536), 1>>>());
  SHOW_LAUNCH(nothing<<<1, dim3(65536, 65536)>>>());
  SHOW_LAUNCH(nothing<<<1, 1, 49152>>>());
  SHOW_LAUNCH(tiled<<<1, 1, 45152>>>(total + 1));
  SHOW_LAUNCH(tiled<<<1, 1, 45153>>>(total + 1));
  cudaLaunchAttribute attribute{};
  cudaLaunchConfig_t config{2, 5, 0, nullptr, &attribute, 0};
  SHOW(cudaLaunchKernelEx(&config, add, total, 10, 20));
  config.numAttrs = 1;
  SHOW(cudaLaunchKernelEx(&config, nothing));
  attribute.id = cudaLaunchAttributePriority;
  SHOW(cudaLaunchKernelEx(&config, nothing));
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  SHOW(cudaLaunchKernelEx(&config, nothing));
  VALUE(fetch(total));
}

static void cooperating(int* total) {
  int multiprocessors = 0;
  MUST(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  char small = 1;
  double wide = 0;
  void* arguments[] = {&total, &small, &wide};
  SHOW(cudaLaunchCooperativeKernel(add, 3, 4, arguments));
  SHOW(cudaLaunchCooperativeKernel(nothing, 2 * multiprocessors, 1024, nullptr));
  SHOW(cudaLaunchCooperativeKernel(nothing, 2 * multiprocessors + 1, 1024, nullptr));
  cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
  attribute.val.cooperative = 1;
  const cudaLaunchConfig_t config{100000, 1, 0, nullptr, &attribute, 1};
  SHOW(cudaLaunchKernelEx(&config, nothing));
  VALUE(fetch(total));
}

static void describe(const void* kernel) {
  cudaFuncAttributes found;
  MUST(cudaFuncGetAttributes(&found, kernel));
  printf("static %zu, dynamic %d, threads %d, carveout %d, PTX %d, binary %d\n",
         found.sharedSizeBytes, found.maxDynamicSharedSizeBytes, found.maxThreadsPerBlock,
         found.preferredShmemCarveout, found.ptxVersion, found.binaryVersion);
}

static void attributes(int* total) {
  constexpr auto kDynamic = cudaFuncAttributeMaxDynamicSharedMemorySize;
  constexpr auto kCarveout = cudaFuncAttributePreferredSharedMemoryCarveout;
  cudaFuncAttributes found;
  describe((void*)tiled);
  SHOW(cudaFuncGetAttributes(nullptr, tiled));
  SHOW(cudaFuncGetAttributes(&found, notAKernel));
  SHOW(cudaFuncGetAttributes(&found, (void*)nullptr));
  SHOW(cudaFuncSetAttribute(notAKernel, kDynamic, 0));
  SHOW(cudaFuncSetAttribute(tiled, kDynamic, -1));
  SHOW(cudaFuncSetAttribute(tiled, kDynamic, 228449));
  SHOW(cudaFuncSetAttribute(tiled, kDynamic, 228448));
  SHOW_LAUNCH(tiled<<<1, 1, 228448>>>(total + 1));
  SHOW(cudaFuncSetAttribute(tiled, kDynamic, 100));
  SHOW_LAUNCH(tiled<<<1, 1, 101>>>(total + 1));
  SHOW(cudaFuncSetAttribute(tiled, kCarveout, 101));
  SHOW(cudaFuncSetAttribute(tiled, kCarveout, -2));
  SHOW(cudaFuncSetAttribute(tiled, kCarveout, 50));
  SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttribute(1), 0));
  SHOW(cudaFuncSetCacheConfig(tiled, cudaFuncCachePreferShared));
  SHOW(cudaFuncSetCacheConfig(tiled, cudaFuncCache(9)));
  SHOW(cudaFuncSetSharedMemConfig(tiled, cudaSharedMemBankSizeEightByte));
  describe((void*)tiled);
  const char* name = "";
  SHOW(cudaFuncGetName(&name, add));
  puts(name);
  for (size_t index = 0, offset = 0, bytes = 0; index < 4; index++) {
    SHOW(cudaFuncGetParamInfo((void*)add, index, &offset, &bytes));
    printf("offset %zu, bytes %zu\n", offset, bytes);
  }
  MUST(cudaDeviceReset());
  describe((void*)tiled);
}

static void occupancy() {
  int blocks = -1, grid = -1, block = -1;
  for (int threads : {-1, 0, 96, 97, 1025}) {
    VALUE(threads);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, tiled, threads, 0));
    VALUE(blocks);
  }
  for (size_t bytes : {6272, 6273, 7000, 49152, 49153, 300000}) {
    MUST(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 32, bytes));
    printf("%zu bytes: %d blocks\n", bytes, blocks);
  }
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, nothing, 32, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, notAKernel, 32, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, nothing, 32, 0, 2));
  for (int wanted : {0, 1, 5, 8, 9}) {
    size_t bytes = 0;
    SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, nothing, wanted, 256));
    printf("%d blocks: %zu bytes\n", wanted, bytes);
  }
  for (int limit : {0, 20, 100, 700, 5000}) {
    MUST(cudaOccupancyMaxPotentialBlockSize(&grid, &block, nothing, 0, limit));
    printf("limit %d: grid %d, block %d\n", limit, grid, block);
  }
  MUST(cudaOccupancyMaxPotentialBlockSize(&grid, &block, tiled));
  printf("bounded: grid %d, block %d\n", grid, block);
  MUST(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, nothing,
                                                      [](int threads) { return threads * 200; }));
  printf("200 bytes per thread: grid %d, block %d\n", grid, block);
  SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, nothing, 1 << 20));
  printf("grid %d, block %d\n", grid, block);
}

int main() {
  int* total;
  MUST(cudaMalloc(&total, 64));
  MUST(cudaMemset(total, 0, 64));
  launching(total);
  cooperating(total);
  attributes(total);
  occupancy();
}
