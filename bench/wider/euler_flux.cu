// Aerodynamics: a finite-volume step of the 2D Euler equations on an unstructured mesh. Each cell
// gathers its neighbours' states from a struct of arrays, or mirrors its own at a wall.
#include "bench.h"

enum { FACES = 4, FIELDS = 4, WALL = -1 };

typedef struct {
  float density, px, py, energy;
} Gas;

__host__ __device__ Gas loadGas(const float* fields, int cell, int n) {
  Gas gas = {fields[cell], fields[n + cell], fields[2 * n + cell], fields[3 * n + cell]};
  return gas;
}

__host__ __device__ float pressure(Gas gas) {
  return 0.4f * (gas.energy - 0.5f * (gas.px * gas.px + gas.py * gas.py) / gas.density);
}

__host__ __device__ void advanceCell(const float* fields, const int* neighbours,
                                     const float* normals, float* next, float step, int cell,
                                     int n) {
  Gas a = loadGas(fields, cell, n), result = a;
  float pa = pressure(a), soundA = sqrtf(1.4f * pa / a.density);
  for (int face = 0; face < FACES; ++face) {
    int neighbour = neighbours[face * n + cell];
    float nx = normals[2 * face * n + cell], ny = normals[(2 * face + 1) * n + cell];
    float across = a.px * nx + a.py * ny;
    Gas b = a;
    if (neighbour == WALL) {
      b.px -= 2.0f * across * nx;
      b.py -= 2.0f * across * ny;
    } else {
      b = loadGas(fields, neighbour, n);
    }
    float pb = pressure(b), ua = across / a.density, ub = (b.px * nx + b.py * ny) / b.density;
    float wave = fmaxf(fabsf(ua) + soundA, fabsf(ub) + sqrtf(1.4f * pb / b.density));
    float wa = ua + wave, wb = ub - wave, weight = 0.5f * step;
    result.density -= weight * (a.density * wa + b.density * wb);
    result.px -= weight * (a.px * wa + b.px * wb + (pa + pb) * nx);
    result.py -= weight * (a.py * wa + b.py * wb + (pa + pb) * ny);
    result.energy -= weight * (a.energy * wa + b.energy * wb + pa * ua + pb * ub);
  }
  next[cell] = result.density;
  next[n + cell] = result.px;
  next[2 * n + cell] = result.py;
  next[3 * n + cell] = result.energy;
}

#if BENCH_KERNELS
__global__ void advance(const float* fields, const int* neighbours, const float* normals,
                        float* next, float step, int n) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell < n) advanceCell(fields, neighbours, normals, next, step, cell, n);
}
#endif

int main() {
  const int n = 400009 * bench::scale();
  const float step = 0.05f;
  std::vector<float> states = bench::randomFloats(FIELDS * n, -0.5f, 0.5f), units(2 * FACES * n);
  std::vector<int> links(FACES * n);
  for (int cell = 0; cell < n; ++cell) {
    states[cell] += 1.2f;
    states[3 * n + cell] += 2.5f;
    // Neighbours have nearby numbers, as in a mesh that has been reordered.
    for (int face = 0; face < FACES; ++face) {
      const int nearby = std::clamp(cell + bench::randomInt(-600, 600), 0, n - 1);
      const float angle = 1.5708f * face + bench::randomFloat(-0.3f, 0.3f);
      links[face * n + cell] = bench::randomInt(0, 99) == 0 ? WALL : nearby;
      units[2 * face * n + cell] = cosf(angle);
      units[(2 * face + 1) * n + cell] = sinf(angle);
    }
  }
  bench::Array<float> fields(std::move(states)), normals(std::move(units)), next(FIELDS * n);
  bench::Array<int> neighbours(std::move(links));
  const bench::Workload workload{.name = "euler_flux", .bytes = 80.0 * n, .flops = 200.0 * n};
  return bench::run(
      workload, next,
      [&] {
        LAUNCH(advance, bench::blocksFor(n, 192), 192, fields, neighbours, normals, next, step, n);
      },
      [&] {
        bench::forEach(n, [&](int cell) {
          advanceCell(fields.host(), neighbours.host(), normals.host(), next.host(), step, cell, n);
        });
      },
      {1e-4});
}
