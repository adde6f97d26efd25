// Every thread that is left waits for something that no other will do, and a GPU would hang. Look
// for a lock that is not given back on some path, a barrier that expects too many threads, or a
// block that waits for a later one, which may not start until this one ends.
__device__ int lock;

__global__ void deposit(int* balance, int amount) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
#ifndef FIXED
  if (amount == 0) return;
  *balance = amount + blockIdx.x;
#else
  if (amount != 0) *balance = amount + blockIdx.x;
#endif
  __threadfence();
  atomicExch(&lock, 0);
}

int main() {
  int* balance;
  cudaMalloc(&balance, sizeof(int));
  deposit<<<2, 1>>>(balance, 0);
  cudaFree(balance);
}
