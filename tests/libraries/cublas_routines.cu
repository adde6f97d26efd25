// Every routine of cuBLAS in all four types, with each of its options. A line has a routine's name,
// and a summary of its result for each combination of options.
#include <cublas_v2.h>

#include <tuple>
#include <type_traits>

#include "arrays.h"

cublasHandle_t h;

constexpr int m = 5, n = 4, k = 3, ld = 7, size = 64;
constexpr cublasOperation_t kOps[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};
constexpr cublasFillMode_t kFills[] = {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
constexpr cublasDiagType_t kDiags[] = {CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT};
constexpr cublasSideMode_t kSides[] = {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT};

#define PICK(s, d, c, z) \
  std::get<kIndex>(std::make_tuple(cublas##s, cublas##d, cublas##c, cublas##z))
#define ALL(name) PICK(S##name, D##name, C##name, Z##name)
#define EITHER(real, complex) PICK(S##real, D##real, C##complex, Z##complex)
#define LINE(name) printf("\n%c %s:", "SDCZ"[kIndex], name);
// `out` is a fresh array for each run.
#define RUN(function, ...)        \
  {                               \
    DeviceArray<T> out(size);     \
    OK(function(h, __VA_ARGS__)); \
    put(out.summary());           \
  }

template <class T, int kIndex>
struct Suite {
  using R = typename Part<T>::Type;
  static constexpr bool kComplex = kIndex >= 2;

  static T number(R real, R imaginary) {
    if constexpr (kComplex) {
      return {real, imaginary};
    } else {
      return real;
    }
  }

  // A device array of pointers into one array.
  struct Batch {
    Batch(T* first, int stride) {
      T* members[] = {first + stride, first};
      OK(cudaMalloc(&pointers, sizeof(members)));
      OK(cudaMemcpy(pointers, members, sizeof(members), cudaMemcpyHostToDevice));
    }
    ~Batch() { cudaFree(pointers); }
    T** pointers;
  };

  const T alpha = number(2, -1), beta = number(-0.5, 1), zero = number(0, 0);
  const R realAlpha = 3, realBeta = 0.5;
  DeviceArray<T> a{size}, b{size}, x{size}, y{size};

  static void putParts(const T& value) {
    for (int i = 0; i <= kComplex; ++i) put(reinterpret_cast<const R*>(&value)[i]);
  }

  void level1() {
    for (const int inc : {1, 3, -2}) {
      int index = -1;
      R real = -1;
      T value;
      LINE("amax amin asum nrm2 dotu dotc")
      OK(PICK(Isamax, Idamax, Icamax, Izamax)(h, 20, x, inc, &index));
      put(index);
      OK(PICK(Isamin, Idamin, Icamin, Izamin)(h, 20, x, inc, &index));
      put(index);
      OK(PICK(Sasum, Dasum, Scasum, Dzasum)(h, 20, x, inc, &real));
      put(real);
      OK(PICK(Snrm2, Dnrm2, Scnrm2, Dznrm2)(h, 20, x, inc, &real));
      put(real);
      OK(EITHER(dot, dotu)(h, 20, x, inc, y, 2, &value));
      putParts(value);
      OK(EITHER(dot, dotc)(h, 20, x, inc, y, 2, &value));
      putParts(value);
      LINE("axpy copy swap scal rot")
      RUN(ALL(axpy), 20, &alpha, x, inc, out, 2)
      RUN(ALL(copy), 20, x, 2, out, inc)
      RUN(ALL(swap), 20, y, inc, out, 2)
      RUN(ALL(scal), 20, &alpha, out, inc)
      RUN(PICK(Sscal, Dscal, Csscal, Zdscal), 20, &realAlpha, out, inc)
      RUN(ALL(rot), 20, DeviceArray<T>(size), inc, out, 2, &realBeta, &alpha)
      RUN(PICK(Srot, Drot, Csrot, Zdrot), 20, out, inc, DeviceArray<T>(size), 2, &realBeta,
          &realAlpha)
    }
    LINE("copy of one element")
    RUN(ALL(copy), 20, x, 0, out, 1) LINE("rotg") for (const R first : {3, 0, -9}) {
      T p = number(first, first / 2), q = number(4, 1), s;
      R c;
      OK(ALL(rotg)(h, &p, &q, &c, &s));
      putParts(p), put(c), putParts(s);
    }
    if constexpr (!kComplex) {
      LINE("rotmg rotm")
      T d1 = 2, d2 = 3, x1 = 4, y1 = 1, param[5] = {};
      OK(PICK(Srotmg, Drotmg, Srotmg, Drotmg)(h, &d1, &d2, &x1, &y1, param));
      put(d1), put(d2), put(x1), put(param[0]), put(param[2]), put(param[3]);
      RUN(PICK(Srotm, Drotm, Srotm, Drotm), 20, out, 1, DeviceArray<T>(size), -2, param)
    }
  }

  void products() {
    LINE("gemv gbmv")
    for (const auto op : kOps) {
      RUN(ALL(gemv), op, m, n, &alpha, a, ld, x, -2, &beta, out, 3)
      RUN(ALL(gbmv), op, m, n, 2, 1, &alpha, a, ld, x, 2, &beta, out, -1)
      RUN(ALL(gemvStridedBatched), op, m, n, &alpha, a, ld, 30, x, 1, 0, &beta, out, 2, 20, 2)
      RUN(ALL(gemvBatched), op, m, n, &alpha, Batch(a, 30).pointers, ld, Batch(x, 9).pointers, 1,
          &beta, Batch(out, 20).pointers, 2, 2)
    }
    LINE("symv hemv hbmv hpmv symm hemm")
    for (const auto fill : kFills) {
      RUN(ALL(symv), fill, n, &alpha, a, ld, x, -2, &beta, out, 3)
      RUN(EITHER(symv, hemv), fill, n, &alpha, a, ld, x, 2, &beta, out, -1)
      RUN(EITHER(sbmv, hbmv), fill, n, 2, &alpha, a, ld, x, 2, &beta, out, 1)
      RUN(EITHER(spmv, hpmv), fill, n, &alpha, a, x, 2, &beta, out, 1)
      for (const auto side : kSides) {
        RUN(ALL(symm), side, fill, m, n, &alpha, a, ld, b, 6, &beta, out, 8)
        RUN(EITHER(symm, hemm), side, fill, m, n, &alpha, a, ld, b, 6, &beta, out, 8)
      }
    }
    for (const auto first : kOps) {
      LINE("gemm geam")
      for (const auto second : kOps) {
        RUN(ALL(gemm), first, second, m, n, k, &alpha, a, ld, b, 6, &beta, out, 8)
        RUN(ALL(geam), first, second, m, n, &alpha, a, ld, &beta, b, 6, out, 8)
      }
      RUN(ALL(gemmStridedBatched), first, first, m, n, k, &alpha, a, ld, 25, b, 6, 0, &beta, out, 8,
          32, 2)
      RUN(ALL(gemmBatched), first, first, m, n, k, &alpha, Batch(a, 25).pointers, ld,
          Batch(b, 3).pointers, 6, &beta, Batch(out, 32).pointers, 8, 2)
    }
    LINE("nothing to multiply")
    RUN(ALL(gemm), CUBLAS_OP_N, CUBLAS_OP_N, m, n, 0, &alpha, a, ld, b, 6, &beta, out, 8)
    RUN(ALL(gemm), CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &zero, nullptr, ld, nullptr, 6, &beta, out, 8)
    RUN(ALL(geam), CUBLAS_OP_T, CUBLAS_OP_N, m, n, &alpha, a, ld, &zero, nullptr, 6, out, 8)
    RUN(ALL(gemv), CUBLAS_OP_N, m, 0, &alpha, a, ld, x, 1, &beta, out, 1)
    LINE("dgmm")
    for (const auto side : kSides) {
      for (const int inc : {2, 0, -1}) RUN(ALL(dgmm), side, m, n, a, ld, x, inc, out, 8)
    }
  }

  void updates() {
    LINE("geru gerc")
    RUN(EITHER(ger, geru), m, n, &alpha, x, -2, y, 3, out, ld)
    RUN(EITHER(ger, gerc), m, n, &alpha, x, 2, y, -3, out, ld)
    for (const auto fill : kFills) {
      LINE("syr syr2 her her2 hpr hpr2 tpttr trttp")
      RUN(ALL(syr), fill, n, &alpha, x, -2, out, ld)
      RUN(ALL(syr2), fill, n, &alpha, x, 2, y, -1, out, ld)
      RUN(EITHER(syr, her), fill, n, &realAlpha, x, 2, out, ld)
      RUN(EITHER(syr2, her2), fill, n, &alpha, x, 2, y, -1, out, ld)
      RUN(EITHER(spr, hpr), fill, n, &realAlpha, x, 2, out)
      RUN(EITHER(spr2, hpr2), fill, n, &alpha, x, 2, y, -1, out)
      RUN(ALL(tpttr), fill, n, a, out, ld)
      RUN(ALL(trttp), fill, n, a, ld, out)
      LINE("syrk syrk herk syr2k syrkx herk her2k herkx")
      for (const auto op : {CUBLAS_OP_N, CUBLAS_OP_T}) {
        const auto conjugating = op == CUBLAS_OP_N ? op : CUBLAS_OP_C;
        RUN(ALL(syrk), fill, op, n, k, &alpha, a, ld, &beta, out, 8)
        RUN(ALL(syrk), fill, conjugating, n, k, &alpha, a, ld, &beta, out, 8)
        RUN(EITHER(syrk, herk), fill, op, n, k, &realAlpha, a, ld, &realBeta, out, 8)
        RUN(ALL(syr2k), fill, op, n, k, &alpha, a, ld, b, 6, &beta, out, 8)
        RUN(ALL(syrkx), fill, op, n, k, &alpha, a, ld, b, 6, &beta, out, 8)
        RUN(EITHER(syrk, herk), fill, conjugating, n, k, &realAlpha, a, ld, &realBeta, out, 8)
        RUN(EITHER(syr2k, her2k), fill, conjugating, n, k, &alpha, a, ld, b, 6, &realBeta, out, 8)
        RUN(EITHER(syrkx, herkx), fill, conjugating, n, k, &alpha, a, ld, b, 6, &realBeta, out, 8)
      }
    }
  }

  void triangles() {
    // Dividing by 2 is exact. These are the diagonals of a whole, a banded and a packed matrix.
    DeviceArray<T> whole(size), band(size), packed(size);
    for (int i = 0; i < m; ++i)
      whole.set(i * (ld + 1), 2), band.set(i * ld, 2), band.set(i * ld + 2, 2);
    for (const int i : {0, 2, 4, 5, 7, 9}) packed.set(i, 2);
    for (const auto fill : kFills) {
      for (const auto op : kOps) {
        for (const auto diag : kDiags) {
          LINE("trmv trsv tbmv tbsv tpmv tpsv trmm trsm")
          RUN(ALL(trmv), fill, op, diag, n, whole, ld, out, -2)
          RUN(ALL(trsv), fill, op, diag, n, whole, ld, out, 2)
          RUN(ALL(tbmv), fill, op, diag, n, 2, band, ld, out, 2)
          RUN(ALL(tbsv), fill, op, diag, n, 2, band, ld, out, -1)
          RUN(ALL(tpmv), fill, op, diag, n, packed, out, 2)
          RUN(ALL(tpsv), fill, op, diag, n, packed, out, 2)
          for (const auto side : kSides) {
            RUN(ALL(trmm), side, fill, op, diag, m, n, &alpha, whole, ld, b, 6, out, 8)
            RUN(ALL(trsm), side, fill, op, diag, m, n, &alpha, whole, ld, out, 8)
          }
          RUN(ALL(trsmBatched), CUBLAS_SIDE_LEFT, fill, op, diag, m, n, &alpha,
              Batch(whole, 0).pointers, ld, Batch(out, 32).pointers, 8, 2)
        }
      }
    }
  }

  void factorizations() {
    for (const bool pivoting : {true, false}) {
      // Each column has one entry far larger than the rest, so the pivots are certain.
      DeviceArray<T> lu(size);
      for (int j = 0; j < n; ++j) {
        for (const int start : {0, 32})
          lu.set(start + j * ld + (pivoting ? (j + 1) % n : j), 9 + j);
      }
      DeviceArray<int> pivotArray(2 * n), infos(2);
      int* pivots = pivoting ? pivotArray : static_cast<int*>(nullptr);
      const Batch batch(lu, 32);
      int info = 9;
      LINE("matinv getrf getrs getri")
      RUN(ALL(matinvBatched), n, batch.pointers, ld, Batch(out, 32).pointers, 6, infos, 2)
      OK(ALL(getrfBatched)(h, n, batch.pointers, ld, pivots, infos, 2));
      put(lu.summary()), put(pivotArray.summary()), put(infos.summary());
      for (const auto op : kOps) {
        RUN(ALL(getrsBatched), op, n, k, batch.pointers, ld, pivots, Batch(out, 32).pointers, 6,
            &info, 2)
      }
      RUN(ALL(getriBatched), n, batch.pointers, ld, pivots, Batch(out, 32).pointers, 6, infos, 2)
      put(info), put(infos.summary());
    }
    LINE("singular getrf, geqrf gels")
    DeviceArray<T> singular(size), qr(size), tall(size);
    DeviceArray<int> pivots(2 * n), infos(2);
    int info = 9;
    for (int j = 0; j < k; ++j) {
      for (const int start : {0, 32}) {
        for (DeviceArray<T>* matrix : {&singular, &qr, &tall}) matrix->set(start + j * ld + j, 9);
      }
    }
    for (int i = 0; i < n; ++i) singular.set(ld + i, 0);
    OK(ALL(getrfBatched)(h, k, Batch(singular, 32).pointers, ld, pivots, infos, 2));
    put(infos.read()[0]), put(infos.read()[1]);
    RUN(ALL(geqrfBatched), m, k, Batch(qr, 32).pointers, ld, Batch(out, 32).pointers, &info, 2)
    put(qr.summary());
    DeviceArray<T> sides(size);
    OK(ALL(gelsBatched)(h, CUBLAS_OP_N, m, k, 1, Batch(tall, 32).pointers, ld,
                        Batch(sides, 32).pointers, ld, &info, infos, 2));
    for (int i = 0; i < k; ++i) put(sides.read()[i]);
    put(info), put(infos.summary());
  }

  void run() { level1(), products(), updates(), triangles(), factorizations(); }
};

int main() {
  OK(cublasCreate(&h));
  printf("routine: summaries");
  Suite<float, 0>().run();
  Suite<double, 1>().run();
  Suite<cuComplex, 2>().run();
  Suite<cuDoubleComplex, 3>().run();
  printf("\n");
  OK(cublasDestroy(h));
}
