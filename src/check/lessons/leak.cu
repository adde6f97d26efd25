// An allocation is never freed. That is harmless once, at the end of a program, but in a function
// that is called again and again it fills the GPU. `--ignore leak` leaves these findings out.
bool process(int size) {
  float* scratch;
  cudaMalloc(&scratch, 1024);
#ifndef FIXED
  if (size == 0) return false;
  cudaFree(scratch);
  return true;
#else
  cudaFree(scratch);
  return size != 0;
#endif
}

int main() { process(0); }
