// Blurs a picture: one thread per pixel averages the square of pixels around it.
//
//   heddle run examples/blur.cu -- photo.jpg blurred.png
#include "common.h"

constexpr int kRadius = 4;

__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height,
                     int channels) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  for (int channel = 0; channel < channels; ++channel) {
    // Near an edge, part of the square lies outside the picture and doesn't count.
    int sum = 0, count = 0;
    for (int row = y - kRadius; row <= y + kRadius; ++row) {
      for (int column = x - kRadius; column <= x + kRadius; ++column) {
        if (row >= 0 && row < height && column >= 0 && column < width) {
          sum += in[(row * width + column) * channels + channel];
          ++count;
        }
      }
    }
    out[(y * width + x) * channels + channel] = (sum + count / 2) / count;
  }
}

int main(int argc, char** argv) {
  if (argc != 3) fail("expected two arguments: a JPEG or PNG to read, and the PNG to write");
  Picture picture = readPicture(argv[1]);
  size_t size = picture.bytes.size();

  unsigned char *in, *out;
  CHECK(cudaMalloc(&in, size));
  CHECK(cudaMalloc(&out, size));
  CHECK(cudaMemcpy(in, picture.bytes.data(), size, cudaMemcpyHostToDevice));

  dim3 block(16, 16);
  dim3 grid((picture.width + block.x - 1) / block.x, (picture.height + block.y - 1) / block.y);
  blur<<<grid, block>>>(in, out, picture.width, picture.height, picture.channels);
  CHECK(cudaGetLastError());

  CHECK(cudaMemcpy(picture.bytes.data(), out, size, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));

  writePng(argv[2], picture);
  printf("Blurred %s (%d x %d) on %s.\nThe result is in %s\n", argv[1], picture.width,
         picture.height, deviceName().c_str(), argv[2]);
}
