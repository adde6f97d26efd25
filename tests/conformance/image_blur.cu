// Colour-to-grey conversion and a box blur on an image whose sides are no multiple of the 2D block.
#include "conformance.h"

__global__ void grey(const uchar3* rgb, unsigned char* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  uchar3 p = rgb[y * w + x];
  out[y * w + x] = fmaf(0.21f, p.x, fmaf(0.72f, p.y, __fmul_rn(0.07f, p.z)));
}

__global__ void blur(const unsigned char* in, unsigned char* out, int w, int h, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) {
    int sum = 0, count = 0;
    for (int r = y - radius; r <= y + radius; r++)
      for (int c = x - radius; c <= x + radius; c++)
        if (r >= 0 && r < h && c >= 0 && c < w) sum += in[r * w + c], count++;
    out[y * w + x] = sum / count;
  }
}

int main() {
  randomState = 4024411629u;
  const int w = 203, h = 117;
  auto* rgb = (uchar3*)upload(randoms<unsigned char>(3 * w * h, 0, 255));
  auto *g = zeros<unsigned char>(w * h), *out = zeros<unsigned char>(w * h);
  grey<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(rgb, g, w, h);
  digest("grey", g, w * h);
  for (int radius : {0, 1, 4}) {
    dim3 b(13 + radius, 7);
    blur<<<dim3((w + b.x - 1) / b.x, (h + b.y - 1) / b.y), b>>>(g, out, w, h, radius);
    printf("radius %d ", radius);
    digest("blur", out, w * h);
    show("  first pixels", out, 12);
  }
}
