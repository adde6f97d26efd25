# Sourced by the tests of this folder. It writes a small project, puts a stand-in for NVIDIA's
# toolkit where a real installation puts itself, and then runs `heddle env`.
. "$(dirname "$0")/../commands.sh"

rival=$PWD/rival
mkdir -p "$rival"/{bin,include,lib64/stubs}
ln -s lib64 "$rival/lib"
for file in bin/nvcc include/cuda{,_runtime}.h lib64/libcudart{.so,_static.a} lib64/stubs/libcuda.so; do
  echo '#error the rival was used' >"$rival/$file"
  chmod +x "$rival/$file"
done
export PATH=$rival/bin:$PATH CUDA_HOME=$rival CUDA_PATH=$rival CUDACXX=$rival/bin/nvcc \
  LIBRARY_PATH=$rival/lib64/stubs CMAKE_PREFIX_PATH=$rival
eval "$(heddle env)"

write_program answer.cu
echo '__device__ int twice(int x) { return 2 * x; }' >twice.cu
cat >launch.cu <<'END'
__device__ int twice(int);
__global__ void apply(int* value) { *value = twice(*value); }
void launch(int* value) { apply<<<1, 1>>>(value); }
END
cat >main.cpp <<'END'
#include <cuda_runtime.h>
#include <stdio.h>
void launch(int*);
int main() {
  int *device, host = 21;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
  launch(device);
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d\n", host);
}
END
