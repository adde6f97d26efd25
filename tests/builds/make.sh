# Makefiles as public projects write them, after `heddle env`.
. "$(dirname "$0")/project.bash"

prints "$HEDDLE_BUILD/cuda/bin/nvcc" command -v nvcc
before=$PATH:$CPATH:$GNUMAKEFLAGS
eval "$(heddle env)"
[ "$before" = "$PATH:$CPATH:$GNUMAKEFLAGS" ]
(
  CPATH="it's \$(here)"
  eval "$(heddle env)"
  [ "$CPATH" = "$CUDA_HOME/include:it's \$(here)" ]
)

cat >Makefile <<'END'
.RECIPEPREFIX = >
CUDA_PATH = /absent/cuda
all: queried smi separate
queried: answer.cu
> nvcc -arch=sm_$(shell __nvcc_device_query) -DANSWER=__CUDA_ARCH_LIST__ $< -o $@
smi: answer.cu
> nvcc -arch=sm_$(shell absent-nvidia-smi 2>/dev/null) -DANSWER=__CUDA_ARCH_LIST__ $< -o $@
%.o: %.cu
> $(CUDA_PATH)/bin/nvcc -dc $< -o $@
link.o: twice.o launch.o
> $(CUDACXX) -dlink $^ -o $@
separate: main.cpp twice.o launch.o link.o
> $(CXX) -I/absent/cuda/include $^ -L/absent/cuda/lib64 -lcudart -lcuda -o $@
END
make --silent
prints 900 ./queried
prints 900 ./smi
prints 42 ./separate

# Another runtime has the same functions, but could run no kernel of Heddle's.
nvcc -c answer.cu
nm --undefined-only answer.o | awk '$2 ~ /^_*cuda/ { print "void " $2 "(void) {}" }' >other.c
refuses 'heddle_needs_its_own_libcudart' gcc answer.o other.c

echo 'CUDA_PATH = /usr/local/cuda' >Makefile
heddle env 2>warnings >/dev/null
lacks . warnings
echo 'NVCC = /usr/local/cuda/bin/nvcc' >Makefile
[ /usr/local/cuda -ef "$CUDA_HOME" ] || says 'Makefile:1 spells out.*help: .*make NVCC=.*ln -s' heddle env
