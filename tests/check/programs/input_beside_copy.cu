// A system call fills one half of a pinned page while a copy still reads the other.
#include <fcntl.h>
#include <unistd.h>

#include "buffer.h"

int main() {
  constexpr int kHalf = 6000;
  Buffer<char> device(kHalf);
  char* pinned;
  cudaMallocHost(&pinned, 2 * kHalf);
  cudaMemcpyAsync(device, pinned, kHalf, cudaMemcpyHostToDevice);
  const ssize_t count = read(open("/dev/zero", O_RDONLY), pinned + kHalf, kHalf);
  cudaFreeHost(pinned);
  return count == kHalf ? 0 : 1;
}
