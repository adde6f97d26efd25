# `#pragma unroll` leaves a long loop of matrix products and barriers rolled, and unrolls others.
. "$(dirname "$0")/../commands.sh"

cat >k.cu <<'END'
__global__ void k(double* out) {
  double x = 0, y = 0;
#pragma unroll
  for (int i = 0; i < TRIPS; ++i) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%2}, {%0, %1};"
                 : "+d"(x), "+d"(y) : "d"(out[i]));
    __syncthreads();
  }
  *out = x + y;
}
END
products() { heddle-nvcc -arch=sm_80 -ptx k.cu -DTRIPS="$1" && grep -c 'mma\.sync' k.ptx; }
prints 16 products 16
prints 1 products 512
