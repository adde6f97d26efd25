// Per-thread control flow: uneven loops, switch fall-through, goto into a loop, short circuits,
// guarded faults.
#include "conformance.h"

__global__ void collatz(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, steps = 0;
  for (unsigned long long v = in[i]; v != 1; steps++) v = v & 1 ? 3 * v + 1 : v / 2;
  out[i] = steps;
}

__global__ void switches(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, v = in[i], r = 0;
  for (int k = 0; k < v % 9; k++) {
    switch ((v >> k) % 11) {
      case 0: r += 3;
      case 1: r ^= 0x55; break;
      case 2: continue;
      case 3:
      case 7: r = r * 2 - k; break;
      case 4: out[i] = -r; return;
      case 10: goto done;
      default: r--;
    }
    r += 100;
  }
done:
  out[i] = r;
}

__global__ void irreducible(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, v = in[i], r = 0;
  if (v & 1) goto second;
first:
  r += v % 7;
  v /= 2;
second:
  r = r * 3 % 1009;
  v -= 3;
  if (v > 0) {
    if (v % 5) goto first;
    goto second;
  }
  out[i] = r;
}

__global__ void guarded(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, v = in[i], calls = 0, d = v % 4 - 1;
  const int* p = v % 3 ? in + i / 2 : nullptr;
  int r = p && (++calls, *p & 1) ? *p : 0;
  if (d != 0 && (++calls, v / d > 100)) r += v % d + 1;
  out[i] = r * 4 + calls;
}

int main() {
  randomState = 683035625u;
  const int n = 37 * 45;
  int *in = upload(randoms<int>(n, 1, 100000)), *out = zeros<int>(n);
  collatz<<<37, 45>>>(in, out);
  digest("collatz", out, n);
  switches<<<45, 37>>>(in, out);
  digest("switch", out, n);
  irreducible<<<5, 333>>>(in, out);
  digest("goto", out, n);
  guarded<<<n, 1>>>(in, out);
  digest("guarded, 1 thread", out, n);
  guarded<<<3, 555>>>(in, out);
  digest("guarded", out, n);
}
