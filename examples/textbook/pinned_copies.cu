// Copies to the device and back from ordinary (pageable) and from pinned memory. A GPU can fetch
// only from pages that the system has promised not to move, so a pageable copy goes through a
// pinned buffer. A pinned copy is quicker, and can overlap a kernel on another stream.
//
// The times are those of the device that runs this. `heddle profile` gives a GPU's.
#include <algorithm>

#include "arrays.h"

constexpr int kCount = 1 << 20, kStreams = 4;

__global__ void negate(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= -1; }

// Each stream takes one piece there, through the kernel, and back.
void negateInPieces(const char* name, float* host, int pieces, const std::vector<float>& input) {
  DeviceArray<float> device(kCount);
  std::copy(input.begin(), input.end(), host);
  cudaStream_t streams[kStreams];
  cudaEvent_t start, stop;
  for (cudaStream_t& stream : streams) CHECK(cudaStreamCreate(&stream));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));

  const int count = kCount / pieces;
  CHECK(cudaEventRecord(start));
  for (int i = 0; i < pieces; ++i) {
    float *onHost = host + i * count, *onDevice = device + i * count;
    CHECK(cudaMemcpyAsync(onDevice, onHost, count * sizeof(float), cudaMemcpyHostToDevice,
                          streams[i]));
    negate<<<count / 256, 256, 0, streams[i]>>>(onDevice);
    CHECK(cudaMemcpyAsync(onHost, onDevice, count * sizeof(float), cudaMemcpyDeviceToHost,
                          streams[i]));
  }
  CHECK(cudaEventRecord(stop));  // The default stream waits for the others.
  CHECK(cudaEventSynchronize(stop));

  float milliseconds;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  std::vector<float> restored(kCount);
  for (int i = 0; i < kCount; ++i) restored[i] = -host[i];
  printf("%6.2f ms for ", milliseconds);
  compare(name, restored, input);

  for (cudaStream_t stream : streams) CHECK(cudaStreamDestroy(stream));
  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(stop));
}

int main() {
  const auto input = randomValues<float>(kCount, 1, 2);
  std::vector<float> pageable(kCount);
  float* pinned;
  CHECK(cudaMallocHost(&pinned, kCount * sizeof(float)));
  negateInPieces("pageable", pageable.data(), 1, input);
  negateInPieces("pinned", pinned, 1, input);
  negateInPieces("pinned, on four streams", pinned, kStreams, input);
  CHECK(cudaFreeHost(pinned));
}
