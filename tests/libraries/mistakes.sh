# A bad pointer or a missing feature gives a status and a message, and never a crash.
source "$(dirname "$0")/../commands.sh"

cat >mistakes.cu <<'END'
#include <cublas_v2.h>
#include <cufftXt.h>
#include <curand.h>
int main(int, char** argv) {
  cublasHandle_t blas;
  cufftHandle plan;
  curandGenerator_t generator;
  float host[64] = {}, one = 1, *device;
  long long n = 8;
  size_t bytes;
  int status = 0;
  cudaMalloc(&device, sizeof host);
  cublasCreate(&blas);
  cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  switch (atoi(argv[1])) {
    case 0: status = cublasSaxpy(blas, 64, &one, host, 1, device, 1); break;
    case 1: status = cublasSaxpy(blas, 64, device, device, 1, device, 1); break;
    case 2: status = cublasSasum(blas, 1 << 28, device, 1, &one); break;
    case 3: status = cublasSgemmBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, &device, 2,
                                        &device, 2, &one, &device, 2, 1); break;
    case 4: status = cufftExecC2C(plan, (cufftComplex*)device, (cufftComplex*)host, 1); break;
    case 5: status = curandGenerateUniform(generator, host, 64); break;
    case 6: status = curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_MT19937); break;
    case 7: status = cufftXtGetSizeMany(plan, 1, &n, nullptr, 1, 1, CUDA_C_16F, nullptr, 1, 1,
                                        CUDA_C_16F, 1, &bytes, CUDA_C_16F); break;
    case 8: status = cublasSscal_64(blas, 1LL << 32, &one, device, 1); break;
    case 9: cudaHostRegister(host, sizeof host, 0);
            status = cublasSaxpy(blas, 64, &one, host, 1, device, 1); break;
    case 10: curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT);
             status = curandGenerateUniform(generator, device, 64); break;
  }
  printf("%d %s\n", status, cudaGetErrorName(cudaDeviceSynchronize()));
}
END
heddle-nvcc mistakes.cu -o mistakes -lcublas -lcufft -lcurand
says 'cublasSaxpy used, for its argument x, a host pointer.*0 cudaErrorIllegalAddress' ./mistakes 0
says 'alpha points to device memory.*cublasSetPointerMode.*7 cudaSuccess' ./mistakes 1
says 'past the end of an allocation of 256 bytes.*13 cudaErrorIllegalAddress' ./mistakes 2
says 'cublasSgemmBatched used.*a host pointer.*cudaErrorIllegalAddress' ./mistakes 3
says 'cufftExecC2C used, for its argument odata, a host.*cudaErrorIllegalAddress' ./mistakes 4
says 'curandGenerateUniform used.*a host pointer.*cudaErrorIllegalAddress' ./mistakes 5
says 'MT19937 generator is not supported.*103 cudaSuccess' ./mistakes 6
says 'half precision.*not supported.*16 cudaSuccess' ./mistakes 7
says 'more than 32 bits.*15 cudaSuccess' ./mistakes 8
prints '0 cudaSuccess' ./mistakes 9
says 'host generator.*device memory.*201 cudaSuccess' ./mistakes 10

# The libraries keep NVIDIA's names free, and a program loads only those that it calls.
write_program plain.cu
heddle-nvcc plain.cu -o plain -lcublas -lcufft -lcurand
ldd plain >plain.txt
ldd mistakes >mistakes.txt
lacks 'blas|cufft|curand' plain.txt
has 'libheddle-cublas' mistakes.txt
lacks 'libcu(blas|fft|rand)' mistakes.txt
