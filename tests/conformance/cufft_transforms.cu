// nvcc: -lcufft
// cuFFT against a direct DFT: 1D of awkward lengths, batches, 2D, real layouts, sign and lack of
// normalisation.
#include <cufft.h>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <vector>
using std::vector;

#define CK(call)                                               \
  do {                                                         \
    cudaError_t e_ = (call);                                   \
    if (e_ != cudaSuccess) {                                   \
      printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); \
      exit(1);                                                 \
    }                                                          \
  } while (0)

static unsigned rnd() {
  static unsigned s = 2407435995u;
  s ^= s << 13;
  s ^= s >> 17;
  s ^= s << 5;
  return s;
}

template <class T>
vector<T> randoms(size_t n, int lo, int hi) {
  vector<T> v(n);
  for (auto& x : v) x = T(lo + int(rnd() % unsigned(hi - lo + 1)));
  return v;
}

template <class T>
T* upload(const vector<T>& v) {
  T* p;
  CK(cudaMalloc(&p, v.size() * sizeof(T)));
  CK(cudaMemcpy(p, v.data(), v.size() * sizeof(T), cudaMemcpyHostToDevice));
  CK(cudaDeviceSynchronize());
  return p;
}

template <class T>
T* zeros(size_t n) {
  T* p;
  CK(cudaMalloc(&p, n * sizeof(T)));
  CK(cudaMemset(p, 0, n * sizeof(T)));
  CK(cudaDeviceSynchronize());
  return p;
}

template <class T>
vector<T> download(const T* p, size_t n) {
  vector<T> v(n);
  CK(cudaGetLastError());
  CK(cudaMemcpy(v.data(), p, n * sizeof(T), cudaMemcpyDeviceToHost));
  return v;
}

static void verdict(const char* label, bool good) {
  printf("%s: %s\n", label, good ? "ok" : "WRONG");
}

#define OK(call)                                        \
  do {                                                  \
    cufftResult r_ = (call);                            \
    if (r_) {                                           \
      printf("line %d: error %d\n", __LINE__, int(r_)); \
      exit(1);                                          \
    }                                                   \
  } while (0)
using Exact = std::complex<double>;

template <class T>
Exact dft(const T* in, int rows, int cols, int u, int v) {
  Exact sum = 0;
  for (int i = 0; i < rows * cols; i++)
    sum += Exact(in[i]) * std::polar(1., -2 * M_PI *
                                             (double(u * (i / cols) % rows) / rows +
                                              double(v * (i % cols) % cols) / cols));
  return sum;
}

template <class T>
vector<std::complex<T>> signal(int n) {
  auto parts = randoms<T>(2 * n, -9, 9);
  vector<std::complex<T>> v(n);
  for (int i = 0; i < n; i++) v[i] = {parts[2 * i], parts[2 * i + 1]};
  return v;
}

int main() {
  cufftHandle plan;
  for (int n : {1, 8, 60, 127, 256}) {
    auto in = signal<float>(3 * n);
    auto* data = upload(in);
    OK(cufftPlan1d(&plan, n, CUFFT_C2C, 3));
    OK(cufftExecC2C(plan, (cufftComplex*)data, (cufftComplex*)data, CUFFT_FORWARD));
    auto got = download(data, 3 * n);
    bool good = true;
    for (int i = 0; i < 3 * n; i++)
      good &= abs(Exact(got[i]) - dft(&in[i / n * n], 1, n, 0, i % n)) < 1e-3;
    printf("length %d sum %ld ", n, lround(got[0].real()));
    verdict("forward", good);
    OK(cufftExecC2C(plan, (cufftComplex*)data, (cufftComplex*)data, CUFFT_INVERSE));
    got = download(data, 3 * n);
    good = true;
    for (int i = 0; i < 3 * n; i++) good &= abs(got[i] / float(n) - in[i]) < 1e-4;
    verdict("  inverse is scaled by the length", good);
    OK(cufftDestroy(plan));
  }
  const int rows = 6, cols = 10, kept = cols / 2 + 1;
  auto in = signal<double>(rows * cols);
  auto* out = zeros<Exact>(rows * cols);
  OK(cufftPlan2d(&plan, rows, cols, CUFFT_Z2Z));
  OK(cufftExecZ2Z(plan, (cufftDoubleComplex*)upload(in), (cufftDoubleComplex*)out, CUFFT_FORWARD));
  auto got = download(out, rows * cols);
  bool good = true;
  for (int i = 0; i < rows * cols; i++)
    good &= abs(got[i] - dft(in.data(), rows, cols, i / cols, i % cols)) < 1e-11;
  printf("bin (1, 2) %.6f %.6f ", got[12].real(), got[12].imag());
  verdict("2D double", good);
  auto image = randoms<float>(rows * cols, 0, 99);
  float* real = upload(image);
  auto* spectrum = zeros<std::complex<float>>(rows * kept);
  OK(cufftPlan2d(&plan, rows, cols, CUFFT_R2C));
  OK(cufftExecR2C(plan, real, (cufftComplex*)spectrum));
  auto bins = download(spectrum, rows * kept);
  good = true;
  for (int i = 0; i < rows * kept; i++)
    good &= abs(Exact(bins[i]) - dft(image.data(), rows, cols, i / kept, i % kept)) < 1e-2;
  verdict("2D real to complex", good);
  OK(cufftPlan2d(&plan, rows, cols, CUFFT_C2R));
  OK(cufftExecC2R(plan, (cufftComplex*)spectrum, real));
  printf("back to real:");
  for (float x : download(real, cols)) printf(" %ld", lround(x));
  printf("\nlength 0: error %d\n", int(cufftPlan1d(&plan, 0, CUFFT_C2C, 1)));
}
