/* The legacy API, from C, with the other libraries' headers beside it. */
#include <complex.h>
#include <cublas.h>
#include <cufftXt.h>
#include <curand.h>
#include <stdio.h>

int main(void) {
  float host[9] = {2, 1, 0, -1, 4, 3, 5, -2, 8};
  float *a, *c;
  cuComplex* z;
  printf("init %d\n", cublasInit());
  cublasAlloc(9, sizeof(float), (void**)&a);
  cublasAlloc(9, sizeof(float), (void**)&c);
  cublasSetMatrix(3, 3, sizeof(float), host, 3, a, 3);
  cublasSgemm('n', 'T', 3, 3, 3, 2, a, 3, a, 3, 0, c, 3);
  cublasStrmm('L', 'u', 'N', 'U', 3, 3, 0.5f, a, 3, c, 3);
  cublasSaxpy(9, -1, a, 1, c, 1);
  printf("dot %g, largest %d, sum %g\n", cublasSdot(9, a, 1, c, 1), cublasIsamax(9, c, 1),
         cublasSasum(9, c, 1));
  z = (cuComplex*)a;
  cublasCscal(4, make_cuComplex(0, 2), z, 1);
  cublasCsscal(4, 3, z, 1);
  printf("complex dot %g\n", cuCimagf(cublasCdotc(4, z, 1, (cuComplex*)c, 1)));
  cublasGetVector(9, sizeof(float), c, 1, host, 1);
  printf("corners %g %g, error %d\n", host[0], host[8], cublasGetError());
  cublasSgemv('N', 3, 3, 1, a, 2, a, 1, 0, c, 1);
  printf("after a bad call %d", cublasGetError());
  printf(", and then %d\n", cublasGetError());
  printf("free %d %d\n", cublasFree(a), cublasFree(c));
  return cublasShutdown();
}
