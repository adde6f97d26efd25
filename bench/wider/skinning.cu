// Animation: moves each vertex of a mesh by a weighted blend of four bones, whose matrices it looks
// up by byte indices and reads as rows of float4.
#include "bench.h"

__host__ __device__ float applyRow(float4 row, float4 point) {
  return row.x * point.x + row.y * point.y + row.z * point.z + row.w;
}

__host__ __device__ float4 skinVertex(const float4* bones, const unsigned char* joints,
                                      const float* weights, float4 rest) {
  float4 moved = {0.0f, 0.0f, 0.0f, 1.0f};
  for (int k = 0; k < 4; ++k) {
    const float4* rows = bones + 3 * joints[k];
    moved.x += weights[k] * applyRow(rows[0], rest);
    moved.y += weights[k] * applyRow(rows[1], rest);
    moved.z += weights[k] * applyRow(rows[2], rest);
  }
  return moved;
}

#if BENCH_KERNELS
__global__ void skin(const float4* bones, const unsigned char* joints, const float* weights,
                     const float4* rest, float4* posed, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) posed[i] = skinVertex(bones, joints + 4 * i, weights + 4 * i, rest[i]);
}
#endif

static std::vector<float4> randomVectors(int count) {
  const auto any = [] { return bench::randomFloat(-1, 1); };
  std::vector<float4> vectors(count);
  for (float4& vector : vectors) vector = {any(), any(), any(), any()};
  return vectors;
}

int main() {
  const int n = 1000003 * bench::scale(), boneCount = 96;
  bench::Array<float4> bones(randomVectors(3 * boneCount)), rest(randomVectors(n)), posed(n);
  bench::Array<unsigned char> joints(bench::randomInts<unsigned char>(4 * n, 0, boneCount - 1));
  bench::Array<float> weights(bench::randomFloats(4 * n, 0, 0.5f));
  const bench::Workload workload{.name = "skinning", .bytes = 52.0 * n, .flops = 96.0 * n};
  return bench::run<float>(
      workload, posed,
      [&] { LAUNCH(skin, bench::blocksFor(n, 256), 256, bones, joints, weights, rest, posed, n); },
      [&] {
        bench::forEach(n, [&](int i) {
          posed.host()[i] = skinVertex(bones.host(), joints.host() + 4 * i, weights.host() + 4 * i,
                                       rest.host()[i]);
        });
      },
      {1e-5});
}
