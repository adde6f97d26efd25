// Fraud detection: scores records with a forest of decision trees. Each thread follows links
// through an array of node structs, down to leaves at different depths.
#include "bench.h"

enum { FEATURES = 28 };

typedef struct {
  int feature;  // Negative in a leaf.
  float value;  // The threshold, or a leaf's score.
  int left, right;
} Node;

__host__ __device__ float score(const Node* nodes, const int* roots, int trees,
                                const float* record) {
  float sum = 0.0f;
  for (int tree = 0; tree < trees; ++tree) {
    Node node = nodes[roots[tree]];
    while (node.feature >= 0)
      node = nodes[record[node.feature] < node.value ? node.left : node.right];
    sum += node.value;
  }
  return 1.0f / (1.0f + expf(-sum));
}

#if BENCH_KERNELS
__global__ void predict(const Node* nodes, const int* roots, int trees, const float* records,
                        float* scores, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) scores[i] = score(nodes, roots, trees, records + i * FEATURES);
}
#endif

// Appends a random tree and returns the index of its root.
static int grow(std::vector<Node>& nodes, int depth) {
  const int root = nodes.size();
  nodes.push_back({-1, bench::randomFloat(-0.5f, 0.5f), 0, 0});
  if (depth == 8 || (depth >= 3 && bench::randomInt(0, 4) == 0)) return root;
  const int left = grow(nodes, depth + 1), right = grow(nodes, depth + 1);
  nodes[root].feature = bench::randomInt(0, FEATURES - 1);
  nodes[root].left = left;
  nodes[root].right = right;
  return root;
}

int main() {
  const int n = 10000 * bench::scale(), trees = 50;
  std::vector<Node> forest;
  std::vector<int> starts(trees);
  for (int& start : starts) start = grow(forest, 0);
  bench::Array<Node> nodes(std::move(forest));
  bench::Array<int> roots(std::move(starts));
  bench::Array<float> records(bench::randomFloats(n * FEATURES, -1, 1)), scores(n);
  const bench::Workload workload{.name = "decision_forest",
                                 .bytes = 1.0 * nodes.bytes() + records.bytes() + scores.bytes(),
                                 .flops = 1.0 * trees * n};
  return bench::run(
      workload, scores,
      [&] {
        LAUNCH(predict, bench::blocksFor(n, 256), 256, nodes, roots, trees, records, scores, n);
      },
      [&] {
        bench::forEach(n, [&](int i) {
          scores.host()[i] =
              score(nodes.host(), roots.host(), trees, records.host() + i * FEATURES);
        });
      },
      {1e-5});
}
