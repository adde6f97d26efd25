// A shared library's worth of CUDA, behind a C function. With MATLAB_MEX_FILE it is a MEX function.
#include <cublas_v2.h>

__global__ void square(double* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= values[i];
}

// Squares the values in place, and returns their sum, or -1.
extern "C" double squareAndSum(double* values, int count) {
  double *device, sum = -1;
  cublasHandle_t blas;
  cudaMalloc(&device, count * sizeof(double));
  cublasCreate(&blas);
  cublasSetVector(count, sizeof(double), values, 1, device, 1);
  square<<<(count + 127) / 128, 128>>>(device, count);
  cublasDasum(blas, count, device, 1, &sum);
  cublasGetVector(count, sizeof(double), device, 1, values, 1);
  cublasDestroy(blas);
  return cudaFree(device) == cudaSuccess ? sum : -1;
}

#ifdef MATLAB_MEX_FILE
#include <mex.h>

// [squares, sum] = squares(matrix)
void mexFunction(int outputs, mxArray* output[], int inputs, const mxArray* input[]) {
  if (inputs != 1 || outputs != 2 || !mxIsDouble(input[0])) mexErrMsgTxt("give one real matrix");
  output[0] = mxDuplicateArray(input[0]);
  output[1] =
      mxCreateDoubleScalar(squareAndSum(mxGetPr(output[0]), mxGetNumberOfElements(input[0])));
}
#endif
