# gdb stops in a kernel, steps through it, and says which threads are running.
. "$(dirname "$0")/../commands.sh"
command -v gdb >/dev/null || { echo "skipped: gdb is not installed" && exit 77; }
gdb -q -batch -ex run true 2>&1 | grep -q 'exited normally' || { echo "skipped: gdb can't trace here" && exit 77; }

cat >steps.cu <<'END'
__global__ void steps(int* out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= 104) {
    out[t] = 1;
    out[t + 128] = 2;
  }
}
int main() {
  int* out;
  cudaMalloc(&out, 255 * sizeof(int));
  steps<<<2, 64>>>(out);
  cudaFree(out);
}
END
heddle-nvcc -G steps.cu -o steps
gdb -q -batch -ex 'set breakpoint pending on' -ex 'break steps.cu:4' -ex run -ex backtrace \
  -ex 'print blockIdx' -ex 'print warp' -ex 'print/x activeLanes' -ex 'print threadIdx.x' -ex next ./steps >session.txt 2>&1
has '#0 +steps \(\) at .*steps.cu:4' session.txt
has '#[1-9].*heddleCallOnStack' session.txt
has '1 = \{x = 1, y = 0, z = 0\}' session.txt
has '2 = 1$' session.txt
has '3 = 0xffffff00' session.txt
has '4 = 40' session.txt
has '^5\s+out\[t \+ 128\] = 2;' session.txt

heddle check --debug steps </dev/null >session.txt 2>&1 || true
has 'error\[out-of-bounds\]' session.txt
has '#[0-9]+ .*steps \(\) at .*steps.cu:5' session.txt
