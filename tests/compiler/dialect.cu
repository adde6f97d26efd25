// What nvcc accepts and plain Clang does not. nvcc 13.0 builds this file too.
#include "../headers/expect.h"

// clang-format off
#define LAUNCH(kernel) kernel << <1, 2 >> > ()

template <class T> struct Box { T value; };
template <class T> int operator<<(Box<T> box, int count) { return box.value << count; }
template <class T> __global__ void nested() { EXPECT(sizeof(T) == 4); }

extern "C"__global__ void shape(unsigned x, unsigned y) { EXPECT(gridDim.y == y && blockDim.x == x); }

__global__ void registers() {
  unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  EXPECT(lane == threadIdx.x);
}

__global__ void misplacedHints() {
#pragma unroll
  int sum = 0;
#pragma unroll
#pragma unroll 2
  for (int i = 0; i < 4; ++i) sum += i;
#define UNROLL #pragma unroll 4
  UNROLL
  for (int i = 0; i < 4; ++i) sum += i;
  EXPECT(sum == 12);
}
// clang-format on

struct Empty {
  int x;
  __device__ Empty() {}
};
struct Zeroed {
  int x;
  __device__ Zeroed() : x(0) {}
};

template <class T>
__global__ void sharedInTemplate() {
  __shared__ Empty lone;
  __shared__ T several[2];
  if (threadIdx.x == 0) lone.x = several[1].x = 5;
  __syncthreads();
  EXPECT(lone.x + several[1].x == 10);
}

template <class T>
struct Wrapped {
  T inside;
};

__global__ void sharedSpellings() {
  __shared__ Wrapped<Zeroed> firstUse;
  firstUse.inside.x = 0;
  __shared__ Zeroed object;
  __device__ __shared__ int both;
  extern __shared__ int sized[2];
  extern __shared__ int scalar;
  if (threadIdx.x == 0) object.x = 1, both = 2, sized[0] = 3, scalar = 4;
  __syncthreads();
  EXPECT(object.x == 1 && both == 2 && sized[0] == 3 && scalar == 4);
}

__device__ int twice(int x);
__host__ __device__ int twice(int x) { return 2 * x; }

struct Cleared {
  int x;
  __device__ ~Cleared() { x = 0; }
};
__global__ void sharedWithDestructor() {
  __shared__ Cleared object;
  object.x = 5;
  EXPECT(object.x == 5);
}

struct Shape {
  __device__ __noinline__ Shape() {}
  __device__ virtual int sides() const = 0;
};
struct Square : Shape {
  __device__ int sides() const override { return 4; }
};
__global__ void abstractClass() {
  const Shape* volatile shape = new Square;
  EXPECT(shape->sides() == 4);
}

struct Defaulted {
  __device__ Defaulted() = default;
  __device__ int get() const;
  int x;
};
int Defaulted::get() const { return x; }

int hostOnly() { return 7; }
__host__ __device__ int callsHost() { return hostOnly(); }

extern __constant__ int neverDefined[2];

__global__ void declarations(Defaulted object, int n) {
  const float narrowed[] = {n, 1.0};
  EXPECT(twice(object.get()) == 6 && narrowed[0] == 4 && neverDefined[1] == 9);
  __int128 wide = n;
  wide <<= 70;
  EXPECT(double(wide) == 0x1p72 && wide / (n + 4) == wide >> 3 && __int128(0x1p70 * n) == wide);
}

// A GPU fuses these, and nvcc's host compiler does not.
__attribute__((noinline)) float residual(float x) { return x * x - (1 + 0x1p-11F); }

main() {
  LAUNCH(registers);
  // clang-format off
  nested<Box<int>> <<  <1, (4 >> 1) >>  > ();
  EXPECT(operator<< <int>(Box<int>{1}, 3) == 8);
  // clang-format on
  shape<<<{1, 3}, {2, 1}>>>(2, 3);
  misplacedHints<<<1, 1>>>();
  sharedWithDestructor<<<1, 1>>>();
  abstractClass<<<1, 1>>>();
  sharedInTemplate<Zeroed><<<1, 64>>>();
  sharedSpellings<<<1, 64>>>();

  Defaulted object;
  object.x = 3;
  const int values[] = {8, 9};
  cudaMemcpyToSymbol(neverDefined, values, sizeof values);
  declarations<<<1, 1>>>(object, 4);
  EXPECT(twice(2) == 4 && callsHost() == 7 && isdigit('3') && residual(1 + 0x1p-12F) == 0);
  return exitStatus();
}
