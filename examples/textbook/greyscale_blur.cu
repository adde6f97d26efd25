// Turns a picture grey and blurs it, with a two-dimensional grid of one thread for each pixel.
// A picture is stored row after row, so pixel (x, y) is element y * width + x.
#include "arrays.h"

constexpr int kRadius = 2;

// A function that is both __host__ and __device__ serves the kernel and the check in main.
__host__ __device__ unsigned char brightness(const unsigned char* rgb) {
  return (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) / 256;
}

// Near an edge, part of the square lies outside the picture and doesn't count.
__host__ __device__ unsigned char average(const unsigned char* grey, int x, int y, int width,
                                          int height) {
  int sum = 0, count = 0;
  for (int row = y - kRadius; row <= y + kRadius; ++row) {
    for (int column = x - kRadius; column <= x + kRadius; ++column) {
      if (row < 0 || row >= height || column < 0 || column >= width) continue;
      sum += grey[row * width + column];
      ++count;
    }
  }
  return sum / count;
}

__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) grey[y * width + x] = brightness(&rgb[3 * (y * width + x)]);
}

__global__ void blur(const unsigned char* grey, unsigned char* blurred, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) blurred[y * width + x] = average(grey, x, y, width, height);
}

int main() {
  const int width = 150, height = 100, pixels = width * height;
  const auto picture = randomValues<unsigned char>(3 * pixels, 0, 256);
  DeviceArray<unsigned char> rgb(picture), grey(pixels), blurred(pixels);

  // A pixel's blur needs its neighbours in other blocks, so the two steps are two launches.
  const dim3 block(16, 16), grid(blocksFor(width, 16), blocksFor(height, 16));
  toGrey<<<grid, block>>>(rgb, grey, width, height);
  blur<<<grid, block>>>(grey, blurred, width, height);

  std::vector<unsigned char> wantedGrey(pixels), wantedBlur(pixels);
  for (int i = 0; i < pixels; ++i) wantedGrey[i] = brightness(&picture[3 * i]);
  for (int i = 0; i < pixels; ++i)
    wantedBlur[i] = average(wantedGrey.data(), i % width, i / width, width, height);
  compare("toGrey", grey.toHost(), wantedGrey);
  compare("blur", blurred.toHost(), wantedBlur);
}
