// The __nv_atomic_ functions.
#include "expect.h"

template <class T>
__global__ void eachOperation() {
  __shared__ T value;
  __nv_atomic_store_n(&value, 12, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  EXPECT(__nv_atomic_fetch_add(&value, 3, __NV_ATOMIC_RELAXED) == 12);
  EXPECT(__nv_atomic_fetch_sub(&value, 1, __NV_ATOMIC_ACQ_REL) == 15);
  EXPECT(__nv_atomic_fetch_and(&value, 7, __NV_ATOMIC_RELAXED) == 14);
  EXPECT(__nv_atomic_fetch_or(&value, 3, __NV_ATOMIC_RELAXED) == 6);
  EXPECT(__nv_atomic_fetch_xor(&value, 2, __NV_ATOMIC_SEQ_CST) == 7);
  EXPECT(__nv_atomic_fetch_max(&value, 9, __NV_ATOMIC_RELAXED) == 5);
  __nv_atomic_min(&value, T(-1), __NV_ATOMIC_RELAXED);
  EXPECT(__nv_atomic_exchange_n(&value, 20, __NV_ATOMIC_RELAXED) == (T(-1) < 0 ? T(-1) : 9));

  T expected = 19;
  const auto swapIn = [&](T next) {
    return __nv_atomic_compare_exchange_n(&value, &expected, next, false, __NV_ATOMIC_ACQUIRE,
                                          __NV_ATOMIC_RELAXED);
  };
  EXPECT(!swapIn(21) && expected == 20 && swapIn(22));
  EXPECT(__nv_atomic_load_n(&value, __NV_ATOMIC_ACQUIRE) == 22);
}

__device__ float total;

__global__ void addHalves() { __nv_atomic_add(&total, 0.5F, __NV_ATOMIC_RELAXED); }
__global__ void checkTotal() { EXPECT(__nv_atomic_load_n(&total, __NV_ATOMIC_RELAXED) == 256); }

int main() {
  eachOperation<int><<<1, 1>>>();
  eachOperation<unsigned long long><<<1, 1>>>();
  addHalves<<<8, 64>>>();
  checkTotal<<<1, 1>>>();
  return exitStatus();
}
