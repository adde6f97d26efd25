// nvcc: -rdc=true
// Draws curves as lines of points, with more points for a curve that bends more. In the plain
// kernel a thread loops over its curve's points while the rest of its warp waits for the longest.
// With dynamic parallelism, the thread launches a grid of just the right size.
#include "arrays.h"

constexpr int kMostPoints = 256;

// A quadratic Bezier curve's three heights.
struct Curve {
  float start, control, end;
};

__host__ __device__ int pointsFor(Curve curve) {
  float bend = fabsf(curve.start + curve.end - (curve.control + curve.control));  // Up to 2.
  return min(2 + int(bend * 128), kMostPoints);
}

__host__ __device__ float heightAt(Curve curve, int point, int points) {
  float t = float(point) / (points - 1), s = 1 - t;
  return s * s * curve.start + 2 * s * t * curve.control + t * t * curve.end;
}

__global__ void drawInLoops(const Curve* curves, int count, float* heights) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int points = pointsFor(curves[i]);
  for (int k = 0; k < points; ++k) heights[i * kMostPoints + k] = heightAt(curves[i], k, points);
}

__global__ void drawOne(Curve curve, int points, float* heights) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k < points) heights[k] = heightAt(curve, k, points);
}

// A grid is not over until its children are, so the host waits for them too.
__global__ void drawWithChildren(const Curve* curves, int count, float* heights) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int points = pointsFor(curves[i]);
  drawOne<<<blocksFor(points, 32), 32>>>(curves[i], points, &heights[i * kMostPoints]);
}

int main() {
  const int count = 48;
  std::vector<Curve> hostCurves;
  std::vector<float> wanted(count * kMostPoints);
  for (int i = 0; i < count; ++i) {
    const auto values = randomValues<float>(3, 0, 1);
    hostCurves.push_back({values[0], values[1], values[2]});
    const int points = pointsFor(hostCurves[i]);
    for (int k = 0; k < points; ++k)
      wanted[i * kMostPoints + k] = heightAt(hostCurves[i], k, points);
  }

  DeviceArray<Curve> curves(hostCurves);
  DeviceArray<float> plain(wanted.size()), nested(wanted.size());
  drawInLoops<<<blocksFor(count, 32), 32>>>(curves, count, plain);
  drawWithChildren<<<blocksFor(count, 32), 32>>>(curves, count, nested);
  compare("drawInLoops", plain.toHost(), wanted, 1e-5);
  compare("drawWithChildren", nested.toHost(), wanted, 1e-5);
}
