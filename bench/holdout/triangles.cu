// Social networks: the triangles on each edge of a graph. Each thread intersects the sorted
// neighbour lists of its edge's two ends.
#include "bench.h"

__host__ __device__ int commonNeighbours(const int* starts, const int* targets, int u, int v) {
  int i = starts[u], iEnd = starts[u + 1], j = starts[v], jEnd = starts[v + 1], count = 0;
  while (i < iEnd && j < jEnd) {
    int a = targets[i], b = targets[j];
    if (a == b) ++count;
    if (a <= b) ++i;
    if (a >= b) ++j;
  }
  return count;
}

#if BENCH_KERNELS
__global__ void triangles(const int* starts, const int* sources, const int* targets, int* counts,
                          int edges) {
  int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e < edges) counts[e] = commonNeighbours(starts, targets, sources[e], targets[e]);
}
#endif

int main() {
  const int nodes = 12000 * bench::scale();
  std::vector<int> offsets{0}, from, to;
  for (int u = 0; u < nodes; ++u) {
    int v = u;
    for (int left = bench::randomInt(2, 30); left > 0; --left) {
      v += bench::randomInt(1, 8);
      if (v >= nodes) break;
      from.push_back(u);
      to.push_back(v);
    }
    offsets.push_back(to.size());
  }
  const int edges = to.size();
  bench::Array<int> starts(std::move(offsets)), sources(std::move(from)), targets(std::move(to)),
      counts(edges);
  const bench::Workload workload{.name = "triangles", .bytes = 12.0 * edges + starts.bytes()};
  return bench::run(
      workload, counts,
      [&] {
        LAUNCH(triangles, bench::blocksFor(edges, 256), 256, starts, sources, targets, counts,
               edges);
      },
      [&] {
        bench::forEach(edges, [&](int e) {
          counts.host()[e] =
              commonNeighbours(starts.host(), targets.host(), sources.host()[e], targets.host()[e]);
        });
      });
}
