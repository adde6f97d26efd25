// cudaMallocManaged: host and device take turns on pointer-linked data, with prefetch, advice,
// memset and memcpy.
#include "conformance.h"

struct Node {
  Node* next;
  int* values;
  int count;
  long long sum;
};

__global__ void visit(Node* head) {
  Node* n = head;
  for (int i = 0; i < blockIdx.x; i++) n = n->next;
  for (int i = threadIdx.x; i < n->count; i += blockDim.x)
    n->values[i] = n->values[i] * 3 + blockIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) {
    n->sum = 0;
    for (int i = 0; i < n->count; i++) n->sum += n->values[i];
  }
}

int main() {
  randomState = 3511952201u;
  Node* head = nullptr;
  for (int count : {1, 33, 5000}) {
    Node* n;
    CHECK(cudaMallocManaged(&n, sizeof(Node)));
    CHECK(cudaMallocManaged(&n->values, count * sizeof(int)));
    n->next = head;
    n->count = count;
    for (int i = 0; i < count; i++) n->values[i] = randomBits() % 1000;
    head = n;
  }
  cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, cpu = {cudaMemLocationTypeHost, 0};
  size_t bytes = head->count * sizeof(int);
  int* big = head->values;
  CHECK(cudaMemAdvise(big, bytes, cudaMemAdviseSetPreferredLocation, gpu));
  for (int round = 0; round < 3; round++) {
    if (round) CHECK(cudaMemPrefetchAsync(big, bytes, gpu, 0, 0));
    visit<<<3, 45>>>(head);
    if (round == 2) CHECK(cudaMemPrefetchAsync(big, bytes, cpu, 0, 0));
    CHECK(cudaDeviceSynchronize());
    printf("round %d sums:", round);
    for (Node* n = head; n; n = n->next) {
      put(n->sum);
      n->values[0] -= 100;
    }
    printf("\n");
  }
  CHECK(cudaMemset(big + 10, 0, 400));
  int* device = zeros<int>(5000);
  CHECK(cudaMemcpy(device, big, bytes, cudaMemcpyDefault));
  digest("copied out", device, 5000);
  while (head) {
    Node* next = head->next;
    CHECK(cudaFree(head->values));
    CHECK(cudaFree(head));
    head = next;
  }
  printf("freed\n");
}
