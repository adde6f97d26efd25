// A second process writes to this one's memory, in the order that a shared event gives.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

struct Handles {
  cudaIpcMemHandle_t small, large;
  cudaIpcEventHandle_t filled;
  cudaMemPoolPtrExportData pooled;
  int poolFile;
};

constexpr auto kByFile = cudaMemHandleTypePosixFileDescriptor;
constexpr int kLast = 1 << 20;

__global__ void set(int* word, int value) { *word = value; }
__global__ void triple(int* word) { *word *= 3; }

static int runChild(int pipe) {
  Handles handles;
  CHECK(read(pipe, &handles, sizeof handles) == sizeof handles);
  int *small = nullptr, *large = nullptr, *pooled = nullptr;
  cudaEvent_t filled = nullptr;
  cudaMemPool_t pool = nullptr;
  MUST(cudaIpcOpenMemHandle((void**)&small, handles.small, cudaIpcMemLazyEnablePeerAccess));
  MUST(cudaIpcOpenMemHandle((void**)&large, handles.large, cudaIpcMemLazyEnablePeerAccess));
  MUST(cudaDeviceGetDefaultMemPool(&pool, 0));
  FAILS(cudaErrorInvalidValue, cudaMemPoolImportPointer((void**)&pooled, pool, &handles.pooled));
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", getppid(), handles.poolFile);
  MUST(
      cudaMemPoolImportFromShareableHandle(&pool, (void*)size_t(open(path, O_RDONLY)), kByFile, 0));
  MUST(cudaMemPoolImportPointer((void**)&pooled, pool, &handles.pooled));
  MUST(cudaIpcOpenEventHandle(&filled, handles.filled));
  MUST(cudaStreamWaitEvent(nullptr, filled));
  for (int* word : {small, large + kLast, pooled}) triple<<<1, 1>>>(word);
  MUST(cudaFreeAsync(pooled, nullptr));
  MUST(cudaIpcCloseMemHandle(small));
  FAILS(cudaErrorInvalidValue, cudaIpcCloseMemHandle(small));
  MUST(cudaIpcCloseMemHandle(large));
  CHECK(cudaIpcOpenMemHandle((void**)&small, {}, cudaIpcMemLazyEnablePeerAccess) != cudaSuccess);
  return 0;
}

int main() {
  int ends[2];
  CHECK(pipe(ends) == 0);
  const pid_t child = fork();
  close(ends[child == 0 ? 1 : 0]);
  if (child == 0) return runChild(ends[0]);

  int *neighbour = nullptr, *small = nullptr, *large = nullptr, *pooled = nullptr;
  cudaEvent_t filled = nullptr;
  Handles handles;
  MUST(cudaMalloc(&neighbour, sizeof(int)));
  MUST(cudaMalloc(&small, sizeof(int)));
  MUST(cudaMalloc(&large, (kLast + 1) * sizeof(int)));
  cudaMemPool_t pool = nullptr;
  const cudaMemPoolProps properties = {
      cudaMemAllocationTypePinned, kByFile, {cudaMemLocationTypeDevice, 0}};
  MUST(cudaMemPoolCreate(&pool, &properties));
  MUST(cudaMemPoolExportToShareableHandle(&handles.poolFile, pool, kByFile, 0));
  MUST(cudaMallocAsync(&pooled, sizeof(int), pool, nullptr));
  set<<<1, 1>>>(neighbour, 1);
  set<<<1, 1>>>(large + kLast, 5);
  set<<<1, 1>>>(pooled, 6);
  MUST(cudaIpcGetMemHandle(&handles.small, small));
  MUST(cudaIpcGetMemHandle(&handles.large, large));
  MUST(cudaMemPoolExportPointer(&handles.pooled, pooled));
  FAILS(cudaErrorInvalidValue, cudaIpcGetMemHandle(&handles.small, &handles));
  MUST(cudaEventCreate(&filled, cudaEventInterprocess | cudaEventDisableTiming));
  MUST(cudaIpcGetEventHandle(&handles.filled, filled));

  // The child is likely to be ready before this word is.
  MUST(cudaLaunchHostFunc(nullptr, [](void*) { usleep(300000); }, nullptr));
  set<<<1, 1>>>(small, 4);
  MUST(cudaEventRecord(filled));
  CHECK(write(ends[1], &handles, sizeof handles) == sizeof handles);
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
  CHECK(fetch(neighbour) == 1 && fetch(small) == 12 && fetch(large + kLast) == 15);
  CHECK(fetch(pooled) == 18);
}
