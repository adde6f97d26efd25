// Managed variables work as symbols, take hints in the old and the new form, and are back at their
// initial values after a reset.
#include "probe.h"

__managed__ int values[2] = {5, 6};

__global__ void sum() { values[0] += values[1]; }

int main() {
  for (int round = 0; round < 2; round++) {
    CHECK(values[0] == 5 && values[1] == 6);
    const int ten = 10;
    MUST(cudaMemcpyToSymbol(values, &ten, sizeof ten, sizeof ten));
    MUST(cudaMemAdvise(values, sizeof values, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
    MUST(cudaMemPrefetchAsync(values, sizeof values, 0));
    FAILS(cudaErrorInvalidDevice, cudaMemPrefetchAsync(values, sizeof values, 99));
    FAILS(cudaErrorInvalidValue,
          cudaMemPrefetchAsync(values, 99, cudaMemLocation{cudaMemLocationTypeHost}, 0));
    FAILS(cudaErrorInvalidValue, cudaFree(values));
    sum<<<1, 1>>>();
    MUST(cudaDeviceSynchronize());
    CHECK(values[0] == 15);
    MUST(cudaDeviceReset());
  }
}
