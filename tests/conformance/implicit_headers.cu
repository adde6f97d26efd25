// With only <stdio.h> included, nvcc still provides the runtime API, math, string, stdlib, limits
// and time basics.
#include <stdio.h>

__global__ void kernel(float* out, float x) {
  float copy[2];
  memset(copy, 0, sizeof copy);
  memcpy(copy, &x, sizeof x);
  clock_t now = clock();
  (void)now;
  out[0] = sqrtf(copy[0]) + copy[1];
  out[1] = std::floor(x / 3) + std::abs(-x);
  out[2] = isnan(x) ? 1 : fabs(-x);
  out[3] = float(M_PI);
  out[4] = INT_MAX;
  out[5] = abs(-3) + sizeof(uint) + sizeof(ushort);
}

int main() {
  float *host = (float*)malloc(6 * sizeof(float)), *device;
  memset(host, 0, 6 * sizeof(float));
  cudaMalloc(&device, 6 * sizeof(float));
  kernel<<<1, 1>>>(device, atof("16"));
  cudaMemcpy(host, device, 6 * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < 6; i++) printf("device %d: %.9g\n", i, host[i]);
  printf("host math: %g %g %g %g %d\n", ceil(host[0] / 3), pow(2, 10), std::sqrt(81.f), abs(-2.5),
         isinf(HUGE_VALF) != 0);
  printf("host min and max: %d %g\n", min(3, -4), max(1.5f, 2.5));
  printf("host rsqrtf: %g\n", rsqrtf(host[0]));
  printf("strings: %zu %d %d\n", strlen("four"), strcmp("a", "a"), atoi("-12"));
  printf("time: %d\n", time(NULL) > 0);
  float2 v = make_float2(1, 2);
  dim3 d(5);
  printf("vectors: %g %u %u\n", v.y, d.x, d.z);
#if defined(__CUDACC__) && defined(__NVCC__)
  printf("compiler major %d, runtime major %d\n", __CUDACC_VER_MAJOR__, CUDART_VERSION / 1000);
#endif
  free(host);
  exit(EXIT_SUCCESS);
}
