# The PTX that kernels and flags give.
. "$(dirname "$0")/../commands.sh"

# Usage: kernel BODY [FLAG...]
kernel() {
  echo "__global__ void k(float* f, float4* v, unsigned char* c, unsigned* u, int n) { $1 }" >k.cu
  heddle-nvcc -ptx k.cu "${@:2}"
}

arithmetic='f[0] = f[1] * f[2] + f[3]; f[4] = f[5] / sinf(f[6]);'
kernel "$arithmetic"
has 'div\.rn\.f32' k.ptx
lacks 'sin\.approx|\.extern' k.ptx
kernel "$arithmetic" --use_fast_math
has 'sin\.approx\.ftz' k.ptx
has 'fma\.rn\.ftz' k.ptx
kernel 'f[0] = f[1] * f[2] + f[3];' -fmad=false -maxrregcount=40
has 'mul\.rn\.f32' k.ptx
has '\.maxnreg 40' k.ptx
lacks 'fma' k.ptx

kernel 'v[0] = v[1];'
has 'ld\.global\.v[24]\.b(32|64)' k.ptx
prints 1 grep -c 'ld\.global' k.ptx

# Every line number is the user's, even inside Heddle's functions.
kernel 'atomicAdd(f, expf(f[1]));'
prints 1 grep -c '\.file' k.ptx
has '\.file.*k\.cu' k.ptx

# The faithful text keeps an overrun that the optimiser deletes, and -G runs it.
overrun='int window[4]; for (int i = 0; i <= 4; ++i) window[i] = n;'
kernel "$overrun"
lacks 'st\.' k.ptx
for flag in --faithful-ptx -G; do
  kernel "$overrun" $flag
  has 'heddle\.local .* 16 window' k.ptx
  has 'st\.' k.ptx
done

kernel 'int i = threadIdx.x + n; if (i > 0) *u = c[i - 1] + c[i + 1];'
prints 1 grep -c 'cvt\.[su]64' k.ptx

ring='unsigned w[8] = {}; for (int i = 0; i < 200; ++i) w[i & 7] += w[i + 3 & 7] * u[i]; *u = w[0];'
kernel "$ring"
lacks '\.local' k.ptx
kernel "$ring" --disable-device-pass unroll-over-local-arrays
has '\.local' k.ptx

kernel '*u = c[0] * c[1] / u[1];'
lacks 'div\.' k.ptx
kernel '*u = c[0] * c[1] / u[1];' --disable-device-pass divide-in-float
has 'div\.' k.ptx
kernel '*u = (u[2] & 0x1fffff) / u[1];'
has 'div\.' k.ptx

kernel '*f = rsqrtf(f[1] * f[1] + 1e-9f);'
has 'rsqrt\.approx\.ftz' k.ptx
kernel '*f = rsqrtf(f[1] * f[1] + f[2]);'
lacks 'ftz' k.ptx
