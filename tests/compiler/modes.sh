# Each thing that heddle-nvcc can make, under the name that nvcc gives it.
. "$(dirname "$0")/../commands.sh"

write_program answer.cu
heddle-nvcc answer.cu
prints 42 ./a.out
prints 7 heddle-nvcc -run -DANSWER=7 answer.cu -o seven

mkdir objects kept
heddle-nvcc -c answer.cu -odir objects -keep -keep-dir kept
has '^\.visible \.entry _Z6answerPi' kept/answer.ptx
heddle-nvcc objects/answer.o -o linked
prints 42 ./linked

heddle-nvcc -ptx answer.cu
has '^\.target sm_75' answer.ptx
heddle-nvcc -fatbin answer.cu
prints HEDDLEDC head -c 8 answer.fatbin

cp answer.cu answer.cpp
heddle-nvcc -x cu answer.cpp -o renamed
prints 42 ./renamed

says 'clang\+\+.* -o never' heddle-nvcc -dryrun answer.cu -o never
[ ! -e never ]
says 'heddle-nvcc .*nvcc: NVIDIA.*release 13\.0' heddle-nvcc --version

echo 'arch is __CUDA_ARCH__' >arch.cu
says 'arch is 860' heddle-nvcc -E -arch=sm_86 arch.cu
