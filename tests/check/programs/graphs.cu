// check: -rdc=true
// A graph's nodes are ordered by its edges alone, and a kernel's children follow what it wrote.
__global__ void first(int* number) { *number = 1; }

__global__ void unordered(int* number) {
  *number += 1;  // <- race
}

__global__ void ordered(int* number) { *number += 1; }

__global__ void waitsForChild(int* number) {
  *number = 1;
  ordered<<<1, 1>>>(number);
  cudaDeviceSynchronize();
  *number += 1;
  ordered<<<1, 1, 0, cudaStreamTailLaunch>>>(number);
}

int main() {
  int* numbers;
  cudaMalloc(&numbers, 2 * sizeof(int));
  cudaStream_t left, right;
  cudaEvent_t event;
  cudaStreamCreate(&left);
  cudaStreamCreate(&right);
  cudaEventCreate(&event);

  cudaGraph_t graph;
  cudaStreamBeginCapture(left, cudaStreamCaptureModeGlobal);
  first<<<1, 1, 0, left>>>(numbers);
  first<<<1, 1, 0, left>>>(numbers + 1);
  cudaEventRecord(event, left);
  cudaStreamWaitEvent(right, event);
  unordered<<<1, 1, 0, left>>>(numbers);
  unordered<<<1, 1, 0, right>>>(numbers);
  ordered<<<1, 1, 0, right>>>(numbers + 1);
  cudaEventRecord(event, right);
  cudaStreamWaitEvent(left, event);
  ordered<<<1, 1, 0, left>>>(numbers + 1);
  cudaStreamEndCapture(left, &graph);
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, left);
  cudaGraphLaunch(executable, right);

  waitsForChild<<<1, 1>>>(numbers);
  cudaFree(numbers);
}
