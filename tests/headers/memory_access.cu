// Loads and stores with cache hints move every size of type, and address spaces can be told apart.
#include "expect.h"

__device__ float4 buffer[16];
__constant__ int constant = 7;

template <class T>
__device__ bool same(T a, T b) {
  unsigned char left[sizeof(T)], right[sizeof(T)];
  memcpy(left, &a, sizeof(T));
  memcpy(right, &b, sizeof(T));
  bool equal = true;
  for (size_t i = 0; i < sizeof(T); ++i) equal &= left[i] == right[i];
  return equal;
}

template <class T>
__global__ void store(T value) {
  T* cells = reinterpret_cast<T*>(buffer);
  __stwb(cells, value);
  __stcg(cells + 1, value);
  __stcs(cells + 2, value);
  __stwt(cells + 3, value);
}

template <class T>
__global__ void load(T value) {
  const T* cells = reinterpret_cast<T*>(buffer);
  EXPECT(same(__ldg(cells + 1), value) && same(__ldca(cells), value));
  EXPECT(same(__ldcg(cells + 1), value) && same(__ldcs(cells + 2), value));
  EXPECT(same(__ldlu(cells + 3), value) && same(__ldcv(cells + 3), value));
}

template <class T>
void roundTrip(T value) {
  store<<<1, 1>>>(value);
  load<<<1, 1>>>(value);
}

__device__ __noinline__ unsigned spacesOf(const void* pointer) {
  return __isGlobal(pointer) | __isShared(pointer) << 1 | __isConstant(pointer) << 2 |
         __isLocal(pointer) << 3;
}

__global__ void spaces() {
  __shared__ int shared[2];
  int local = 0;
  EXPECT(spacesOf(buffer) == 1);
  EXPECT(spacesOf(shared) == 2);
  EXPECT(spacesOf(&constant) == 4);
  EXPECT(spacesOf(&local) == 8);

  const auto offset = unsigned(__cvta_generic_to_shared(shared));
  EXPECT(__cvta_shared_to_generic(offset + sizeof(int)) == shared + 1);
  EXPECT(__cvta_global_to_generic(__cvta_generic_to_global(buffer)) == buffer);
  EXPECT(__cvta_constant_to_generic(__cvta_generic_to_constant(&constant)) == &constant);
  EXPECT(__cvta_local_to_generic(__cvta_generic_to_local(&local)) == &local);
}

int main() {
  roundTrip<signed char>(-3);
  roundTrip(make_uchar2(200, 1));
  roundTrip(-1.5F);
  roundTrip(2.25);
  roundTrip(make_float2(3, -4));
  roundTrip(make_int4(5, -6, 7, -8));
  roundTrip(make_double2(9, -10));
  spaces<<<1, 1>>>();
  return exitStatus();
}
