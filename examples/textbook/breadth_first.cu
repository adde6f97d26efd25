// Finds each vertex's distance from vertex 0, one level for each launch. A thread takes a vertex of
// the frontier and puts its unvisited neighbours in the next one. In the plain kernel all threads
// compete for one queue's tail. In the better one each block fills a queue of its own first.
#include "arrays.h"

constexpr int kDegree = 4;  // Vertex v's edges lead to edges[v * kDegree] and onwards.
constexpr int kThreads = 128;
constexpr int kUnvisited = -1;

struct Level {
  int number;
  const int* frontier;
  int frontierSize;
  int* next;
  int* nextSize;
};

// Several threads may reach a vertex at once, and the atomic lets exactly one of them have it.
__device__ void expand(const int* edges, int* distances, Level level, int* queue, int* tail) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= level.frontierSize) return;
  for (int k = 0; k < kDegree; ++k) {
    int neighbour = edges[level.frontier[i] * kDegree + k];
    if (atomicCAS(&distances[neighbour], kUnvisited, level.number) == kUnvisited) {
      queue[atomicAdd(tail, 1)] = neighbour;
    }
  }
}

__global__ void visitPlain(const int* edges, int* distances, Level level) {
  expand(edges, distances, level, level.next, level.nextSize);
}

__global__ void visitWithBlockQueues(const int* edges, int* distances, Level level) {
  __shared__ int queue[kThreads * kDegree], size, start;
  if (threadIdx.x == 0) size = 0;
  __syncthreads();
  expand(edges, distances, level, queue, &size);
  __syncthreads();
  if (threadIdx.x == 0) start = atomicAdd(level.nextSize, size);
  __syncthreads();
  for (int k = threadIdx.x; k < size; k += kThreads) level.next[start + k] = queue[k];
}

std::vector<int> startingDistances(int vertices) {
  std::vector<int> distances(vertices, kUnvisited);
  distances[0] = 0;
  return distances;
}

std::vector<int> search(void (*visit)(const int*, int*, Level), const std::vector<int>& graph) {
  const int vertices = graph.size() / kDegree;
  DeviceArray<int> edges(graph), distances(startingDistances(vertices));
  DeviceArray<int> even(vertices), odd(vertices);  // The first frontier is one vertex: 0.
  for (int number = 1, size = 1; size > 0; ++number) {
    DeviceArray<int> nextSize(1);
    const Level level = {number, number % 2 ? even : odd, size, number % 2 ? odd : even, nextSize};
    visit<<<blocksFor(size, kThreads), kThreads>>>(edges, distances, level);
    size = nextSize.toHost()[0];
  }
  return distances.toHost();
}

int main() {
  const int vertices = 20000;
  const auto graph = randomValues<int>(vertices * kDegree, 0, vertices);

  std::vector<int> wanted = startingDistances(vertices), queue = {0};
  for (size_t head = 0; head < queue.size(); ++head) {
    for (int k = 0; k < kDegree; ++k) {
      const int neighbour = graph[queue[head] * kDegree + k];
      if (wanted[neighbour] != kUnvisited) continue;
      wanted[neighbour] = wanted[queue[head]] + 1;
      queue.push_back(neighbour);
    }
  }
  compare("visitPlain", search(visitPlain, graph), wanted);
  compare("visitWithBlockQueues", search(visitWithBlockQueues, graph), wanted);
}
