/* The headers of device code that C programs include work without a CUDA compiler. */
#include <cuComplex.h>
#include <cuda_fp8.h>
#include <device_functions.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <nvToolsExtCudaRt.h>

int main(void) {
  _Static_assert(sizeof(__half) == 2 && sizeof(__nv_bfloat162) == 4, "");
  nvtxMark("start");
  const cuDoubleComplex z = cuCmul(make_cuDoubleComplex(1, 2), make_cuDoubleComplex(2, 1));
  return cuCabs(z) == 5 && CUDART_PI_F < CUDART_INF_F ? 0 : 1;
}
