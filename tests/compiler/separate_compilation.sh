# Device calls and variables across files, with -rdc.
. "$(dirname "$0")/../commands.sh"

cat >library.cu <<'END'
__constant__ int factor = 6;
__device__ int scale(int x) { return factor * x; }
END
echo '__device__ int scale(int); extern __constant__ int factor;' >declarations.h
write_program main.cu
flags=(-include declarations.h '-DANSWER=scale(factor+1)')

refuses "main\.cu:4: error: device code uses 'scale\(int\)'.*-rdc=true" heddle-nvcc -c "${flags[@]}" main.cu

heddle-nvcc -dc "${flags[@]}" main.cu library.cu
prints 42 heddle-nvcc -run main.o library.o
refuses "'scale\(int\)', which no file defines" heddle-nvcc main.o

heddle-nvcc -dlink main.o library.o -o link.o
g++ main.o library.o link.o -L"$HEDDLE_BUILD/lib64" -lcudadevrt -lcudart -o plain
prints 42 ./plain

heddle-nvcc -ptx -rdc=true "${flags[@]}" main.cu
has '\.extern .*_Z5scalei' main.ptx

# Each file has its own static variable, which a kernel uses before the host does.
cat >private.cu <<'END'
static __constant__ int value;
__global__ void NAME(int) { printf("%d", value); }
void NAME() {
  const int number = NUMBER;
  cudaMemcpyToSymbol(value, &number, sizeof number);
}
END
cat >both.cu <<'END'
__global__ void first(int), second(int);
void first(), second();
int main() {
  first(), second();
  first<<<1, 1>>>(0);
  second<<<1, 1>>>(0);
  return cudaDeviceSynchronize();
}
END
heddle-nvcc -dc -DNAME=first -DNUMBER=4 private.cu -o first.o
heddle-nvcc -dc -DNAME=second -DNUMBER=2 private.cu -o second.o
prints 42 heddle-nvcc -run -rdc=true both.cu first.o second.o
