# The rules that -M and its kin write for make.
. "$(dirname "$0")/../commands.sh"

touch "my header.h" device_only.h
cat >main.cu <<'END'
#include "my header.h"
#ifdef __CUDA_ARCH__
#include "device_only.h"
#endif
END

heddle-nvcc -M main.cu >rule
has '^main\.o : ' rule
has 'stdio\.h' rule
has 'device_only\.h' rule

heddle-nvcc -MMD -MP -c main.cu -o built.o
has '^built\.o : ' built.d
has '^my\\ header\.h:$' built.d
lacks 'stdio\.h' built.d

heddle-nvcc -MD -MF named.d -MT target -c main.cu
has '^target : ' named.d
has 'stdio\.h' named.d
[ -s main.o ]
