# The precompiled implicit headers mean what parsing them would.
. "$(dirname "$0")/../commands.sh"

write_program answer.cu
heddle-nvcc -ptx answer.cu -o precompiled.ptx
heddle-nvcc -ptx answer.cu -o parsed.ptx --no-precompiled-prelude
cmp precompiled.ptx parsed.ptx

mkdir own
printf '#include_next <limits.h>\n#define ANSWER 1234\n' >own/limits.h
heddle-nvcc -ptx -Iown answer.cu
has 1234 answer.ptx

# A macro that the implicit headers test takes effect, even where nothing can be cached.
echo 'void f() { cudaStreamSynchronize(0); }' >stream.cu
XDG_CACHE_HOME=/dev/null/cache heddle-nvcc -c -DCUDA_API_PER_THREAD_DEFAULT_STREAM stream.cu
has cudaStreamSynchronize_ptsz stream.o
