# Flags as public Makefiles spell them, and what is said of wrong ones.
. "$(dirname "$0")/../commands.sh"

write_program answer.cu
accepted=(
  -O0 -O1 -O2 -O3 -g -G -pg -w -m64 '-m 64' '--machine 64' -link -t0 '--threads 4' -dlto
  -lineinfo --generate-line-info '-ccbin g++' '-Xptxas -O3,-v' '-Xptxas -dlcm=cg' --resource-usage
  --ptxas-options=--verbose '-maxrregcount 32' -extended-lambda --expt-extended-lambda
  --expt-relaxed-constexpr -Wno-deprecated-gpu-targets '--default-stream per-thread'
  -default-stream=legacy -cudart=static '--cudart shared' -std=c++11 '--std c++14' -std=c++20
  -rdc=false '--relocatable-device-code true' -x=cu '--x cu' '-isystem .' '-target-dir x86_64-linux'
  '-arch sm_11' --gpu-architecture=compute_70 -arch=native '-code sm_80,compute_80'
  '-gencode arch=compute_90a,code=sm_90a' '--generate-code=arch=compute_20,code=[sm_20,compute_20]'
  '-gencode arch=compute_52,code=\"sm_52,compute_52\"' '-Xcompiler -Wall,-Wextra,-rdynamic'
  '--compiler-options -fno-strict-aliasing' -Xcompiler=-march=native '-Xlinker --as-needed'
  '-forward-unknown-to-host-compiler -fPIC' '-Xcompiler -fno-ipa-sra,-ftree-loop-distribution'
)
says ' -o a\.out' heddle-nvcc -dryrun ${accepted[@]} answer.cu

target() { heddle-nvcc -E -o - "$@" target.cu | tail -n 1; }
echo '__CUDA_ARCH__ __CUDA_ARCH_LIST__ __CUDACC_VER_MAJOR__' >target.cu
prints '750 750 13' target -arch=sm_20
prints '900 900 13' target -arch=sm_120
prints '800 800 13' target -gencode arch=compute_90,code=sm_90 -gencode arch=compute_80,code=sm_80

echo 'A B C D' >macros.c
echo '-DC="two words"' >options.txt
NVCC_APPEND_FLAGS=-DD=4 says '1 2 two words 4' heddle-nvcc -E -DA=1,B=2 -optf options.txt macros.c

refuses "unknown flag '--frobnicate'" heddle-nvcc --frobnicate answer.cu
refuses "unknown flag '-Wall'.*-Xcompiler -Wall" heddle-nvcc -Wall answer.cu
refuses "'-fno-such-thing'" heddle-nvcc -Xcompiler -fno-such-thing answer.cu
refuses "'-arch=pascal': expected an architecture" heddle-nvcc -arch=pascal answer.cu
refuses "'-m32': .*64-bit" heddle-nvcc -m32 answer.cu
refuses "'-cuda' is not supported" heddle-nvcc -cuda answer.cu
refuses "'-fmad=no': expected true or false" heddle-nvcc -fmad=no answer.cu
refuses "'-o' needs a value" heddle-nvcc answer.cu -o
refuses 'no input files' heddle-nvcc -O3
refuses "cannot read 'absent\.cu'" heddle-nvcc absent.cu
refuses "what to do with 'options\.txt'" heddle-nvcc options.txt
refuses 'would overwrite the source' heddle-nvcc answer.cu -o answer.cu
refuses 'absent/answer' heddle-nvcc -c answer.cu -o absent/answer
