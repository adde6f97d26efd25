// Medical imaging: rebuilds CT slices by summing an interpolated sample from every view. Blocks are
// 12 x 12.
#include "bench.h"

__host__ __device__ float backProject(const float* sinogram, const float* directions, int x, int y,
                                      int side, int views, int detectors) {
  float sum = 0.0f, px = x - 0.5f * side, py = y - 0.5f * side;
  for (int view = 0; view < views; ++view) {
    float place = px * directions[2 * view] + py * directions[2 * view + 1] + 0.5f * detectors;
    int left = (int)floorf(place);
    if (left < 0 || left >= detectors - 1) continue;
    float weight = place - left;
    const float* samples = sinogram + view * detectors + left;
    sum += (1.0f - weight) * samples[0] + weight * samples[1];
  }
  return sum / views;
}

#if BENCH_KERNELS
__global__ void backProjection(const float* sinograms, const float* directions, float* slices,
                               int side, int views, int detectors) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= side || y >= side) return;
  const float* sinogram = sinograms + blockIdx.z * views * detectors;
  slices[(blockIdx.z * side + y) * side + x] =
      backProject(sinogram, directions, x, y, side, views, detectors);
}
#endif

int main() {
  const int side = 256, depth = 2 * bench::scale(), views = 180, detectors = 300;
  std::vector<float> unitVectors, samples = bench::randomFloats(depth * views * detectors, 0, 1);
  for (int view = 0; view < views; ++view)
    unitVectors.insert(unitVectors.end(), {cosf(M_PI * view / views), sinf(M_PI * view / views)});
  // With the outermost detectors dark, rounding at the edge of the fan changes nothing.
  for (size_t first = 0; first < samples.size(); first += detectors)
    samples[first] = samples[first + detectors - 1] = 0;
  bench::Array<float> directions(std::move(unitVectors)), sinograms(std::move(samples));
  bench::Array<float> slices(depth * side * side);
  const dim3 block(12, 12), grid(bench::blocksFor(side, 12), bench::blocksFor(side, 12), depth);
  const bench::Workload workload{.name = "back_projection",
                                 .bytes = 1.0 * sinograms.bytes() + slices.bytes(),
                                 .flops = 10.0 * views * slices.size()};
  return bench::run(
      workload, slices,
      [&] {
        LAUNCH(backProjection, grid, block, sinograms, directions, slices, side, views, detectors);
      },
      [&] {
        bench::forEach(side, depth * side, [&](int x, int row) {
          const float* sinogram = sinograms.host() + row / side * views * detectors;
          slices.host()[row * side + x] =
              backProject(sinogram, directions.host(), x, row % side, side, views, detectors);
        });
      },
      {1e-4});
}
