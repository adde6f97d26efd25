# Loading and linking the files that heddle-nvcc writes, from a C program.
here=$(cd "$(dirname "$0")" && pwd)
source "$here/../commands.sh"

"$CC" -std=c99 -pedantic -Wall -Werror -I"$HEDDLE_BUILD/include" "$here/load_files.c" \
  -L"$HEDDLE_BUILD/lib" -lcuda -o load

echo 'extern "C" __global__ void run(int* out) { *out = 42; }' >whole.cu
for form in ptx fatbin; do
  heddle-nvcc "-$form" whole.cu -o "with space.$form"
  prints 42 ./load "with space.$form"
done
head -c 100 "with space.fatbin" >short.fatbin
refuses "damaged or incomplete" ./load short.fatbin
printf '\x50\xed\x55\xba\1\0\20\0\0\0\0\0\0\0\0\0' >nvidia.fatbin
refuses "from NVIDIA's tools" ./load nvidia.fatbin

# Both files have the template, a static function of one name, and the math library's sinf.
cat >common.h <<'END'
template <class T> __device__ __noinline__ T twice(T x) { return x + x + T(sinf(x - x)); }
static __device__ __noinline__ int own(int x) { return x + OWN; }
END
cat >caller.cu <<'END'
#define OWN 1
#include "common.h"
extern __device__ int base;
__device__ int other(int);
extern "C" __global__ void run(int* out) { *out = other(twice(own(base))); }
END
cat >callee.cu <<'END'
#define OWN 100
#include "common.h"
__device__ int base = 4;
__device__ int other(int x) { return twice(own(x)); }
END
heddle-nvcc -rdc=true -ptx caller.cu
heddle-nvcc -rdc=true -cubin callee.cu
prints 220 ./load caller.ptx callee.cubin
echo '.version 7.0 .target sm_70' >empty.ptx
refuses "caller.ptx uses '(base|_Z5otheri)', which no input" ./load caller.ptx empty.ptx
refuses "'run' is defined in both" ./load caller.ptx "with space.ptx"
