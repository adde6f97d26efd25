// nvcc: -rdc=true
// The device runtime: what its calls return, and the order of the work that kernels launch.
#include <memory>

#include "graphs.h"

#define TRY(...) tell(#__VA_ARGS__, (__VA_ARGS__))
#define TRY_LAUNCH(...) (__VA_ARGS__, tell(#__VA_ARGS__, cudaPeekAtLastError()))

__device__ void tell(const char* text, cudaError_t result) {
  printf("%s: %s, last error %d\n", text, cudaGetErrorName(result), cudaGetLastError());
}

__global__ void idle() {}
__global__ void __launch_bounds__(64) narrow() {}
__global__ void roomy(int* number) {
  extern __shared__ int room[];
  room[16000] = 1;
  atomicAdd(number, *static_cast<volatile int*>(room + 16000));
}

__global__ void badLaunches(int* number) {
  TRY_LAUNCH(idle<<<0, 1>>>());
  TRY_LAUNCH(idle<<<1, 0>>>());
  TRY_LAUNCH(idle<<<dim3(1, 70000), 1>>>());
  TRY_LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
  TRY_LAUNCH(idle<<<1, dim3(32, 33)>>>());
  TRY_LAUNCH(idle<<<1, 1, 49 << 10>>>());
  TRY_LAUNCH(idle<<<1, 1, 48 << 10>>>());
  TRY_LAUNCH(narrow<<<1, 65>>>());
  TRY_LAUNCH(roomy<<<1, 1, 64 << 10>>>(number));
}

__global__ void calls(int* number) {
  cudaStream_t stream;
  cudaEvent_t event;
  void* pointer;
  int value = -1;
  size_t bytes = 0;
  TRY(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  TRY(cudaStreamCreateWithFlags(&stream, 2));
  TRY(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  TRY(cudaEventCreateWithFlags(&event, cudaEventDefault));
  TRY(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  TRY(cudaEventRecord(event, stream));
  TRY(cudaEventRecord(event, cudaStreamTailLaunch));
  TRY(cudaStreamWaitEvent(nullptr, event, 0));
  TRY(cudaStreamWaitEvent(cudaStreamFireAndForget, event, 0));
  TRY(cudaEventDestroy(event));
  TRY(cudaStreamDestroy(stream));
  TRY(cudaMalloc(&pointer, size_t(1) << 40));
  TRY(cudaMalloc(&pointer, 0));
  TRY(cudaMalloc(&pointer, 16));
  TRY(cudaFree(pointer));
  TRY(cudaFree(nullptr));
  TRY(cudaMemcpyAsync(number, number + 1, 4, cudaMemcpyHostToDevice, nullptr));
  TRY(cudaMemcpyAsync(number, number + 1, 4, cudaMemcpyDefault, nullptr));
  TRY(cudaMemcpyAsync(number, number + 1, 0, cudaMemcpyDeviceToDevice, nullptr));
  TRY(cudaGetDevice(&value));
  printf("device %d\n", value);
  TRY(cudaDeviceGetAttribute(&value, cudaDevAttrMaxThreadsPerBlock, 0));
  printf("threads %d\n", value);
  TRY(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
  TRY(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  TRY(cudaDeviceGetLimit(&bytes, cudaLimitDevRuntimePendingLaunchCount));
  printf("pending launches %d\n", int(bytes));
  TRY(cudaRuntimeGetVersion(&value));
  cudaFuncAttributes attributes;
  TRY(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(narrow)));
  printf("narrow takes %d threads\n", attributes.maxThreadsPerBlock);
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, reinterpret_cast<const void*>(idle),
                                                    256, 40 << 10));
  printf("resident blocks %d\n", value);
  printf("%s\n", cudaGetErrorString(cudaErrorInvalidConfiguration));
}

// Each thread has its own last error.
__global__ void errorsApart(int* failures) {
  idle<<<1, threadIdx.x % 3 == 0 ? 2000 : 1>>>();
  __syncthreads();
  if (cudaGetLastError() != cudaSuccess) atomicAdd(failures, 1);
}

__global__ void nest(int* number, int digit) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, digit + 1);
  append<<<1, 1>>>(number, digit);
}

// A grid is over when its children are, tail launches and all.
__global__ void ordered(int* number) {
  nest<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 5);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 7);
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  nest<<<1, 1, 0, first>>>(number, 1);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event, 0);
  nest<<<1, 1, 0, second>>>(number, 3);
}

struct alignas(16) Wide {
  double x;
  short y;
};

template <class T>
__global__ void mixed(char a, T wide, bool b, long long c, int* sum) {
  *sum = a + int(wide.x) + wide.y + b + int(c >> 40);
}

__device__ __noinline__ void launchDeep(int depth, int* sum) {
  if (depth > 0) return launchDeep(depth - 1, sum), void(atomicAdd(sum + 1, 0));
  mixed<<<1, 1>>>(1, Wide{20, 300}, true, 4000LL << 40, sum);
}

__global__ void fromFunction(int depth, int* sum) { launchDeep(depth, sum); }

__global__ void throughPointer(int* number, bool twice) {
  void (*kernel)(int*, int) = twice ? nest : append;
  kernel<<<1, 1>>>(number, 3);
}

__global__ void chain(int* count, int left, bool tail) {
  ++*count;
  if (left > 0) chain<<<1, 1, 0, tail ? cudaStreamTailLaunch : nullptr>>>(count, left - 1, tail);
}

__global__ void count(int* number) { atomicAdd(number, 1); }

__global__ void flood(int* number, int launches) {
  for (int i = 0; i < launches; ++i) {
    count<<<1, 1, 0, cudaStreamTailLaunch>>>(number);
    if (const cudaError_t error = cudaGetLastError()) number[1] = error;
  }
}

int main() {
  int* number = newNumber(2);
  // The device runtime's functions are no overloads of the host's.
  const std::shared_ptr<int> owner(number, cudaFree);
  MUST(cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
  VALUE((badLaunches<<<1, 1>>>(number), take(number)));
  VALUE((calls<<<1, 1>>>(number), take(number)));
  VALUE((errorsApart<<<3, 50>>>(number), take(number)));
  VALUE((ordered<<<1, 1>>>(number), append<<<1, 1>>>(number, 8), take(number)));
  VALUE((fromFunction<<<1, 1>>>(3, number), take(number)));
  VALUE((throughPointer<<<1, 1>>>(number, false), throughPointer<<<1, 1>>>(number, true),
         take(number)));
  VALUE((chain<<<1, 1>>>(number, 100, false), take(number)));
  VALUE((chain<<<1, 1>>>(number, 5000, true), take(number)));
  VALUE((flood<<<1, 1>>>(number, 2000), take(number)));
  VALUE((flood<<<1, 1>>>(number, 3000), take(number) < 3000));
  VALUE(take(number + 1));
  MUST(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4000));
  VALUE((flood<<<1, 1>>>(number, 3000), take(number)));

  cudaStream_t stream = newStream();
  cudaGraphExec_t executable = instantiate(capture(stream, [&] {
    nest<<<1, 1, 0, stream>>>(number, 1);
    append<<<1, 1, 0, stream>>>(number, 3);
  }));
  MUST(cudaGraphLaunch(executable, stream));
  MUST(cudaGraphLaunch(executable, stream));
  VALUE(take(number));
  size_t offset, bytes;
  SHOW(cudaFuncGetParamInfo(reinterpret_cast<const void*>(nest), 2, &offset, &bytes));
}
