// Device function pointers (tables, fetched by the host) and virtual calls on objects built in an
// earlier kernel.
#include <new>

#include "conformance.h"

using Op = int (*)(int, int);

__device__ int add(int a, int b) { return a + b; }

__device__ int sub(int a, int b) { return a - b; }

__device__ int withThread(int a, int b) { return a * b + threadIdx.x; }

__device__ Op table[3] = {add, sub, withThread};

__global__ void viaTable(const int* in, int* out, Op extra) {
  int t = threadIdx.x;
  out[t] = extra(table[in[t] % 3](in[t], t), 2);
}

struct Shape {
  int id;

  __device__ Shape(int i) : id(i) {}

  __device__ virtual ~Shape() {}

  __device__ virtual int area() const = 0;

  __device__ virtual int sides() const { return 0; }
};

struct Tagged {
  int tag = 70;

  __device__ virtual int label() const { return tag; }
};

__device__ int destroyed;

struct Disc : Shape {
  __device__ Disc(int i) : Shape(i) {}

  __device__ int area() const override { return 3 * id * id; }
};

struct Square : Tagged, Shape {
  __device__ Square(int i) : Shape(i) {}

  __device__ ~Square() { atomicAdd(&destroyed, 1); }

  __device__ int area() const override { return id * id + label(); }

  __device__ int sides() const override { return 4; }

  __device__ int label() const override { return Tagged::label() + id; }
};

__global__ void build(const int* in, char* arena, Shape** all) {
  int t = threadIdx.x;
  if (in[t] & 1)
    all[t] = new (arena + 64 * t) Disc(in[t]);
  else
    all[t] = new (arena + 64 * t) Square(in[t]);
}

__global__ void use(Shape** all, int* out) {
  int t = threadIdx.x;
  int (Shape::*member)() const = t % 3 ? &Shape::area : &Shape::sides;
  out[t] = (all[76 - t]->*member)() * 10 + all[t]->sides();
}

__global__ void destroy(Shape** all) { all[threadIdx.x]->~Shape(); }

int main() {
  randomState = 3817721809u;
  int *in = upload(randoms<int>(77, 0, 99)), *out = zeros<int>(77);
  Op ops[3];
  CHECK(cudaMemcpyFromSymbol(ops, table, sizeof ops));
  for (Op op : ops) {
    viaTable<<<1, 77>>>(in, out, op);
    digest("table", out, 77);
  }
  Shape** all = zeros<Shape*>(77);
  build<<<1, 77>>>(in, zeros<char>(77 * 64), all);
  use<<<1, 77>>>(all, out);
  show("virtual", out, 10);
  digest("virtual", out, 77);
  destroy<<<1, 77>>>(all);
  int n;
  CHECK(cudaMemcpyFromSymbol(&n, destroyed, sizeof n));
  printf("squares destroyed: %d\n", n);
}
