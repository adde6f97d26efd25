// Shares linked lists between the host and a kernel. Managed memory has one address on both sides
// and moves to whichever touches it, so a structure full of pointers needs no copying by hand.
#include "arrays.h"

struct Node {
  int value;
  Node* next;
};

__global__ void sumLists(Node* const* heads, int lists, int* sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= lists) return;
  int sum = 0;
  for (const Node* node = heads[i]; node != nullptr; node = node->next) sum += node->value;
  sums[i] = sum;
}

int main() {
  const int lists = 500, count = 20000;
  Node *nodes, **heads;
  int* sums;
  CHECK(cudaMallocManaged(&nodes, count * sizeof(Node)));
  CHECK(cudaMallocManaged(&heads, lists * sizeof(Node*)));
  CHECK(cudaMallocManaged(&sums, lists * sizeof(int)));

  std::vector<int> wanted(lists);
  const auto owners = randomValues<int>(count, 0, lists);
  for (int i = 0; i < lists; ++i) heads[i] = nullptr;
  for (int i = 0; i < count; ++i) {
    nodes[i] = {i, heads[owners[i]]};
    heads[owners[i]] = &nodes[i];
    wanted[owners[i]] += i;
  }

  // Otherwise the pages would move one by one, each when a thread first needs it.
  const cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
  CHECK(cudaMemPrefetchAsync(nodes, count * sizeof(Node), device, 0));
  sumLists<<<blocksFor(lists, 128), 128>>>(heads, lists, sums);
  CHECK(cudaGetLastError());
  // No copy waits for the kernel, so the host must wait before it looks.
  CHECK(cudaDeviceSynchronize());

  compare("sumLists", std::vector<int>(sums, sums + lists), wanted);
  CHECK(cudaFree(nodes));
  CHECK(cudaFree(heads));
  CHECK(cudaFree(sums));
}
