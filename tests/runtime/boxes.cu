// Random boxes are copied and filled in every kind of memory, and compared with plain loops.
#include <cstring>
#include <random>
#include <vector>

#include "probe.h"

constexpr size_t kBytes = 1 << 14;

struct Buffer {
  char* memory;
  bool pageable;
  std::vector<char> model;
};

static std::mt19937 generator(2024);

static size_t upTo(size_t most) { return generator() % (most + 1); }

// A box somewhere in a buffer, with a random shape around it.
struct Placed {
  cudaPitchedPtr memory;
  cudaPos position;

  Placed(Buffer& buffer, cudaExtent extent) : position{upTo(3), upTo(2), upTo(2)} {
    const size_t pitch = position.x + extent.width + upTo(1) * upTo(9);
    memory = {buffer.memory, pitch, pitch, position.y + extent.height + upTo(1)};
  }
  size_t offset(size_t y, size_t z) const {
    return ((position.z + z) * memory.ysize + position.y + y) * memory.pitch + position.x;
  }
};

static void transfer(Buffer& from, Buffer& to, cudaStream_t stream) {
  const cudaExtent extent = {1 + upTo(70), 1 + upTo(5), 1 + upTo(3)};
  const Placed source(from, extent), target(to, extent);
  const bool fills = &from == &to;
  const int value = upTo(255);
  if (fills) {
    cudaPitchedPtr corner = target.memory;
    corner.ptr = to.memory + target.offset(0, 0);
    MUST(cudaMemset3DAsync(corner, value, extent, stream));
  } else {
    const cudaMemcpy3DParms copy = {nullptr, source.position,  source.memory,
                                    nullptr, target.position,  target.memory,
                                    extent,  cudaMemcpyDefault};
    MUST(cudaMemcpy3DAsync(&copy, stream));
  }
  for (size_t z = 0; z < extent.depth; z++) {
    for (size_t y = 0; y < extent.height; y++) {
      char* row = &to.model[target.offset(y, z)];
      fills ? memset(row, value, extent.width)
            : memcpy(row, &from.model[source.offset(y, z)], extent.width);
    }
  }
}

int main() {
  static char pageable[kBytes], registered[kBytes];
  Buffer buffers[5] = {{pageable, true}, {registered}};
  MUST(cudaHostRegister(registered, kBytes, 0));
  MUST(cudaMallocHost(&buffers[2].memory, kBytes));
  MUST(cudaMalloc(&buffers[3].memory, kBytes));
  MUST(cudaMallocAsync(&buffers[4].memory, kBytes, 0));
  for (Buffer& buffer : buffers) {
    for (size_t i = 0; i < kBytes; i++) buffer.model.push_back(upTo(255));
    MUST(cudaMemcpy(buffer.memory, buffer.model.data(), kBytes, cudaMemcpyDefault));
  }
  cudaStream_t stream;
  MUST(cudaStreamCreate(&stream));
  std::vector<char> actual(kBytes);
  for (int round = 0; round < 100; round++) {
    for (int step = 0; step < 10; step++) {
      Buffer &from = buffers[upTo(4)], &to = buffers[upTo(4)];
      if (&from != &to || !to.pageable) transfer(from, to, stream);
    }
    for (Buffer& buffer : buffers) {
      MUST(cudaMemcpy(actual.data(), buffer.memory, kBytes, cudaMemcpyDefault));
      CHECK(actual == buffer.model);
    }
  }
}
