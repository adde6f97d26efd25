// The first argument of a shuffle, a vote or __syncwarp has a bit for each lane that makes the
// call. The caller must be among them, all of them must come, and a shuffle can only take a value
// from one of them. The simplest way is to keep all 32 lanes, and give the idle ones a neutral
// value.
__global__ void warpSum(int* sum, int n) {
  int lane = threadIdx.x;
#ifndef FIXED
  if (lane >= n) return;
  int value = lane;
#else
  int value = lane < n ? lane : 0;
#endif
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(0xffffffff, value, step);
  if (lane == 0) *sum = value;
}

int main() {
  int* sum;
  cudaMalloc(&sum, sizeof(int));
  warpSum<<<1, 32>>>(sum, 20);
  cudaFree(sum);
}
