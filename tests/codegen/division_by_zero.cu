// What C++ leaves undefined, and a GPU answers without a fault.
#include <cstdio>

#define DIVIDE(Type, suffix, constraint)                                                          \
  __device__ void divide(Type a, Type b, Type& quotient, Type& remainder) {                       \
    asm("div." suffix " %0, %1, %2;" : "=" constraint(quotient) : constraint(a), constraint(b));  \
    asm("rem." suffix " %0, %1, %2;" : "=" constraint(remainder) : constraint(a), constraint(b)); \
  }
DIVIDE(short, "s16", "h")
DIVIDE(unsigned short, "u16", "h")
DIVIDE(int, "s32", "r")
DIVIDE(unsigned, "u32", "r")
DIVIDE(long long, "s64", "l")
DIVIDE(unsigned long long, "u64", "l")

// `zero` and `step` are both 0, but only the first is known to be the same in all lanes.
template <class T>
__global__ void show(T zero, int step) {
  const T least = T(T(1) << (8 * sizeof(T) - 1));
  const T dividends[] = {0, 7, T(-7), T(least / 4 + 5), least, least};
  const T a = dividends[threadIdx.x];
  T quotient, remainder, sameQuotient, sameRemainder;
  divide(a, T(zero + step * threadIdx.x - (threadIdx.x == 5)), quotient, remainder);
  divide(a, zero, sameQuotient, sameRemainder);
  printf("%llx: %llx %llx, %llx %llx\n", (long long)a, (long long)quotient, (long long)remainder,
         (long long)sameQuotient, (long long)sameRemainder);
}

template <class T>
static void run(const char* type) {
  printf("%s\n", type);
  show<T><<<1, 6>>>(0, 0);
  cudaDeviceSynchronize();
}

int main() {
  run<short>("s16");
  run<unsigned short>("u16");
  run<int>("s32");
  run<unsigned>("u32");
  run<long long>("s64");
  run<unsigned long long>("u64");
  return cudaGetLastError();
}
