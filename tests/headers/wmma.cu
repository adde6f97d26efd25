// Every shape and type of nvcuda::wmma: the size of its fragments, and its product.
#include <mma.h>

#include <cstdio>
#include <vector>

using namespace nvcuda::wmma;
using experimental::precision::b1;
using experimental::precision::s4;
using experimental::precision::u4;

constexpr int kStride = 128, kElements = 32 * kStride;

enum class Form { Plain, Saturating, And, Filled };

template <int M, int N, int K, class Tag, class LayoutA, class LayoutB, class Sum, Form form,
          class In>
__global__ void multiply(const In* factors, Sum* sums, int* sizes) {
  fragment<matrix_a, M, N, K, Tag, LayoutA> a;
  fragment<matrix_b, M, N, K, Tag, LayoutB> b;
  fragment<accumulator, M, N, K, Sum> c, d;
  load_matrix_sync(a, factors, kStride);
  load_matrix_sync(b, factors + kElements, kStride);
  load_matrix_sync(c, sums, kStride, mem_col_major);
  if constexpr (form == Form::Filled) fill_fragment(a, 3), fill_fragment(c, -2);
  if constexpr (std::is_same_v<Tag, precision::tf32>) {
    for (float& each : a.x) each = __float_to_tf32(each * 1.0009f);
  }
  if constexpr (std::is_same_v<Tag, b1>) {
    bmma_sync(d, a, b, c,
              form == Form::And ? experimental::bmmaBitOpAND : experimental::bmmaBitOpXOR);
  } else if constexpr (form == Form::Saturating) {
    for (int& each : c.x) each += 0x7fffff00;
    mma_sync(d, a, b, c, true);
  } else {
    mma_sync(d, a, b, c);
  }
  store_matrix_sync(sums + kElements, d, kStride, mem_row_major);
  const int answers[] = {
      a.num_elements, a.num_storage_elements, b.num_elements, c.num_elements, sizeof a, sizeof b,
      sizeof c,       alignof(decltype(a))};
  memcpy(sizes, answers, sizeof answers);
}

template <class T>
T* smallNumbers(int range) {
  static unsigned state = 1;
  std::vector<T> values(2 * kElements);
  for (T& value : values)
    value = T(int((state = state * 1664525 + 1013904223) >> 8) % range - range / 2);
  T* onDevice;
  cudaMalloc(&onDevice, values.size() * sizeof(T));
  cudaMemcpy(onDevice, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return onDevice;
}

template <int M, int N, int K, class Tag, class In, class LayoutA, class LayoutB, class Sum,
          Form form = Form::Plain>
void run(const char* title) {
  const In* factors = smallNumbers<In>(std::is_integral_v<In> ? 256 : 9);
  Sum* sums = smallNumbers<Sum>(19);
  int* sizes = smallNumbers<int>(1);
  multiply<M, N, K, Tag, LayoutA, LayoutB, Sum, form><<<1, 32>>>(factors, sums, sizes);
  std::vector<Sum> results(kElements);
  int answers[8];
  cudaMemcpy(results.data(), sums + kElements, kElements * sizeof(Sum), cudaMemcpyDeviceToHost);
  cudaMemcpy(answers, sizes, sizeof answers, cudaMemcpyDeviceToHost);
  unsigned long long hash = 0;
  for (const Sum each : results) hash = hash * 1000003 + (long long)(double(each) * 4096);
  printf("%dx%dx%d %s: %s, %016llx, sizes", M, N, K, title, cudaGetErrorName(cudaGetLastError()),
         hash);
  for (const int each : answers) printf(" %d", each);
  printf("\n");
}

template <int M, int N, class LayoutA, class LayoutB>
void runShape() {
  run<M, N, 16, half, half, LayoutA, LayoutB, half>("half");
  run<M, N, 16, half, half, LayoutB, LayoutA, float>("half to float");
  run<M, N, 16, nv_bfloat16, nv_bfloat16, LayoutA, LayoutB, float>("bfloat16");
  run<M, N, 16, signed char, signed char, LayoutA, LayoutB, int, Form::Saturating>(
      "s8, saturating");
  run<M, N, 16, unsigned char, unsigned char, LayoutB, LayoutA, int>("u8");
}

int main() {
  runShape<16, 16, row_major, col_major>();
  runShape<32, 8, row_major, row_major>();
  runShape<8, 32, col_major, col_major>();
  run<16, 16, 8, precision::tf32, float, col_major, row_major, float>("tf32");
  run<8, 8, 4, double, double, col_major, row_major, double>("double");
  run<8, 8, 32, s4, char, row_major, col_major, int>("s4");
  run<8, 8, 32, u4, char, row_major, col_major, int, Form::Filled>("u4, filled");
  run<8, 8, 128, b1, char, row_major, col_major, int>("b1");
  run<8, 8, 128, b1, char, row_major, col_major, int, Form::And>("b1, and");
}
