// Computer vision: depth from two cameras. Each pixel takes the shift at which a 5 x 5 window has
// the least sum of absolute differences, from tiles of bytes with halos in shared memory.
#include "bench.h"

enum { TILE = 16, WINDOW = 5, SHIFTS = 16, SPAN = TILE + WINDOW - 1, WIDE = SPAN + SHIFTS - 1 };

#if BENCH_KERNELS
__global__ void match(const unsigned char* left, const unsigned char* right, unsigned char* shifts,
                      int width, int pitch) {
  __shared__ unsigned char leftTile[SPAN][WIDE], rightTile[SPAN][SPAN];
  int tx = threadIdx.x, ty = threadIdx.y, x0 = blockIdx.x * TILE, y0 = blockIdx.y * TILE;
  for (int y = ty; y < SPAN; y += TILE) {
    for (int x = tx; x < WIDE; x += TILE) leftTile[y][x] = left[(y0 + y) * pitch + x0 + x];
    for (int x = tx; x < SPAN; x += TILE) rightTile[y][x] = right[(y0 + y) * pitch + x0 + x];
  }
  __syncthreads();
  int best = 0, least = 1 << 30;
  for (int shift = 0; shift < SHIFTS; ++shift) {
    int cost = 0;
    for (int y = 0; y < WINDOW; ++y)
      for (int x = 0; x < WINDOW; ++x)
        cost += abs(leftTile[ty + y][tx + x + shift] - rightTile[ty + y][tx + x]);
    if (cost < least) {
      least = cost;
      best = shift;
    }
  }
  shifts[(y0 + ty) * width + x0 + tx] = best;
}
#endif

static int bestShift(const unsigned char* left, const unsigned char* right, int pitch) {
  int costs[SHIFTS] = {};
  for (int y = 0; y < WINDOW; ++y)
    for (int x = 0; x < WINDOW; ++x)
      for (int shift = 0; shift < SHIFTS; ++shift)
        costs[shift] += std::abs(left[y * pitch + x + shift] - right[y * pitch + x]);
  return std::min_element(costs, costs + SHIFTS) - costs;
}

int main() {
  // The images have margins, so every window lies inside them.
  const int width = 640, height = 480 * bench::scale(), pitch = width + 32,
            n = pitch * (height + WINDOW - 1);
  bench::Array<unsigned char> left(bench::randomInts<unsigned char>(n, 0, 255));
  bench::Array<unsigned char> right(bench::randomInts<unsigned char>(n, 0, 255));
  bench::Array<unsigned char> shifts(width * height);
  const dim3 block(TILE, TILE), grid(width / TILE, height / TILE);
  const bench::Workload workload{.name = "stereo_match", .bytes = 2.0 * n + shifts.bytes()};
  return bench::run(
      workload, shifts, [&] { LAUNCH(match, grid, block, left, right, shifts, width, pitch); },
      [&] {
        bench::forEach(width, height, [&](int x, int y) {
          const int corner = y * pitch + x;
          shifts.host()[y * width + x] =
              bestShift(left.host() + corner, right.host() + corner, pitch);
        });
      });
}
