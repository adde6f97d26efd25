// Structural analysis: the nodal forces of linear elastic tetrahedra, in double precision. Each
// thread gathers the four corners of one element and goes from strain to stress to force.
#include "bench.h"

__host__ __device__ void elementForce(const int* corners, const double* positions,
                                      const double* moves, double* forces, int e, int n) {
  const double lambda = 1.2, mu = 0.8;
  double edge[3][3], shift[3][3], grad[3][3], du[3][3];
  int origin = corners[4 * e];
  for (int a = 0; a < 3; ++a) {
    int node = corners[4 * e + a + 1];
    for (int i = 0; i < 3; ++i) {
      edge[a][i] = positions[3 * node + i] - positions[3 * origin + i];
      shift[a][i] = moves[3 * node + i] - moves[3 * origin + i];
    }
  }
  for (int a = 0; a < 3; ++a) {
    int b = (a + 1) % 3, c = (a + 2) % 3;
    grad[a][0] = edge[b][1] * edge[c][2] - edge[b][2] * edge[c][1];
    grad[a][1] = edge[b][2] * edge[c][0] - edge[b][0] * edge[c][2];
    grad[a][2] = edge[b][0] * edge[c][1] - edge[b][1] * edge[c][0];
  }
  double inverse =
      1.0 / (edge[0][0] * grad[0][0] + edge[0][1] * grad[0][1] + edge[0][2] * grad[0][2]);
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j)
      du[i][j] = inverse *
                 (shift[0][i] * grad[0][j] + shift[1][i] * grad[1][j] + shift[2][i] * grad[2][j]);
  double pressure = lambda * (du[0][0] + du[1][1] + du[2][2]);
  for (int i = 0; i < 3; ++i) {
    double total = 0.0;
    for (int a = 0; a < 3; ++a) {
      double force = pressure * grad[a][i];
      for (int j = 0; j < 3; ++j) force += mu * (du[i][j] + du[j][i]) * grad[a][j];
      force *= 1.0 / 6.0;
      forces[(3 * (a + 1) + i) * n + e] = force;
      total += force;
    }
    forces[i * n + e] = -total;
  }
}

#if BENCH_KERNELS
__global__ void elementForces(const int* corners, const double* positions, const double* moves,
                              double* forces, int n) {
  int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < n) elementForce(corners, positions, moves, forces, e, n);
}
#endif

int main() {
  const int side = 65, layers = 90 * bench::scale(), nodes = side * side * layers;
  // A jittered lattice, with a tetrahedron at one corner of each cell.
  std::vector<double> points = bench::randomFloats<double>(3 * nodes, -0.1f, 0.1f);
  std::vector<int> mesh;
  for (int node = 0; node < nodes; ++node) {
    const int x = node % side, y = node / side % side, z = node / (side * side);
    points[3 * node] += x;
    points[3 * node + 1] += y;
    points[3 * node + 2] += z;
    if (x + 1 < side && y + 1 < side && z + 1 < layers)
      mesh.insert(mesh.end(), {node, node + 1, node + side, node + side * side});
  }
  const int n = mesh.size() / 4;
  bench::Array<int> corners(std::move(mesh));
  bench::Array<double> positions(std::move(points)),
      moves(bench::randomFloats<double>(3 * nodes, -0.01f, 0.01f)), forces(12 * n);
  const bench::Workload workload{
      .name = "element_forces", .bytes = 112.0 * n + 48.0 * nodes, .doubleFlops = 200.0 * n};
  return bench::run(
      workload, forces,
      [&] {
        LAUNCH(elementForces, bench::blocksFor(n, 128), 128, corners, positions, moves, forces, n);
      },
      [&] {
        bench::forEach(n, [&](int e) {
          elementForce(corners.host(), positions.host(), moves.host(), forces.host(), e, n);
        });
      },
      {1e-10});
}
