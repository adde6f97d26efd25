# Building and running a program opens no file of NVIDIA's toolkit, even when told where it is.
. "$(dirname "$0")/../commands.sh"

strace -o /dev/null true || exit 77

# A stand-in, so that the test means something on a machine without the toolkit.
toolkit=$PWD/toolkit
mkdir -p "$toolkit"/{bin,include/crt,lib64,nvvm/libdevice}
for file in include/{cuda,cuda_runtime,cudnn,crt/host_config}.h nvvm/libdevice/libdevice.10.bc \
  lib64/libcudart{.so,_static.a} bin/{nvcc,ptxas,fatbinary}; do
  echo '#error the toolkit was read' >"$toolkit/$file"
  chmod +x "$toolkit/$file"
done
export PATH=$toolkit/bin:$PATH CUDA_HOME=$toolkit CUDA_PATH=$toolkit CPATH=$toolkit/include \
  LIBRARY_PATH=$toolkit/lib64
flags=(-I"$toolkit/include" -I/usr/local/cuda/include -L"$toolkit/lib64" -L/usr/local/cuda/lib64)

write_program answer.cu
sed -i '1i #include <cuda.h>\n#include <cuda_runtime.h>' answer.cu
XDG_CACHE_HOME=$PWD/cache prints 42 strace -f -y -o trace -e trace=open,openat,execve \
  heddle run "${flags[@]}" -lcudart '-DANSWER=41+cosf(threadIdx.x)' answer.cu

# The trace saw the compiler's children, the linker and the code generator.
has 'answer\.cu' trace
has 'crtn\.o' trace
has 'libheddle-codegen' trace
sed -E 's/(execve\("[^"]*").*/\1/' trace >opened
lacks "$toolkit|/usr/local/cuda|/opt/cuda|libdevice|ptxas|fatbinary" opened

echo '#include <cudnn.h>' >library.cu
refuses "never uses NVIDIA's copy" heddle-nvcc -c "${flags[@]}" library.cu
