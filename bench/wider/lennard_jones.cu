// Molecular dynamics: Lennard-Jones forces in double precision, over neighbour lists with a cutoff.
#include "bench.h"

typedef struct {
  double x, y, z;
} Vector;

// Neighbour j of atom i is neighbours[j * n + i].
__host__ __device__ Vector forceOn(int i, const Vector* atoms, const int* neighbours, int count,
                                   double cutoffSquared, int n) {
  Vector self = atoms[i], force = {0.0, 0.0, 0.0};
  for (int j = 0; j < count; ++j) {
    Vector other = atoms[neighbours[j * n + i]];
    double dx = self.x - other.x, dy = self.y - other.y, dz = self.z - other.z;
    double squared = dx * dx + dy * dy + dz * dz;
    if (squared < cutoffSquared) {
      double inverse2 = 1.0 / squared, inverse6 = inverse2 * inverse2 * inverse2;
      double push = inverse2 * inverse6 * (48.0 * inverse6 - 24.0);
      force.x += dx * push;
      force.y += dy * push;
      force.z += dz * push;
    }
  }
  return force;
}

#if BENCH_KERNELS
__global__ void lennardJones(const Vector* atoms, const int* neighbours, Vector* forces, int count,
                             double cutoffSquared, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) forces[i] = forceOn(i, atoms, neighbours, count, cutoffSquared, n);
}
#endif

int main() {
  const int side = 40, n = side * side * 60 * bench::scale(), count = 62;
  const double cutoffSquared = 7.0;
  const auto near = [](int site) { return 1.1 * site + bench::randomFloat(-0.1f, 0.1f); };
  std::vector<Vector> lattice(n);
  std::vector<int> lists(count * n);
  for (int i = 0; i < n; ++i) {
    lattice[i] = {near(i % side), near(i / side % side), near(i / side / side)};
    // One of each opposite pair among the 124 nearest sites.
    for (int j = 0; j < count; ++j) {
      const int offset = (j % 5 - 2) + (j / 5 % 5 - 2) * side + (j / 25 - 2) * side * side;
      lists[j * n + i] = (i + (bench::randomInt(0, 1) ? offset : -offset) + n) % n;
    }
  }
  bench::Array<Vector> atoms(std::move(lattice)), forces(n);
  bench::Array<int> neighbours(std::move(lists));
  const bench::Workload workload{
      .name = "lennard_jones", .bytes = (48.0 + 4.0 * count) * n, .doubleFlops = 14.0 * count * n};
  return bench::run<double>(
      workload, forces,
      [&] {
        LAUNCH(lennardJones, bench::blocksFor(n, 128), 128, atoms, neighbours, forces, count,
               cutoffSquared, n);
      },
      [&] {
        bench::forEach(n, [&](int i) {
          forces.host()[i] = forceOn(i, atoms.host(), neighbours.host(), count, cutoffSquared, n);
        });
      },
      {1e-10});
}
