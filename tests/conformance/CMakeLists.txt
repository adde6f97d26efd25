# Each program's .expected file is what an H100 printed; scripts/record-expected.sh makes them.
# A first line "// nvcc: FLAGS" adds to the flags.
file(GLOB sources CONFIGURE_DEPENDS *.cu)
foreach(source IN LISTS sources)
  file(STRINGS ${source} flags LIMIT_COUNT 1 REGEX "^// nvcc:")
  string(REPLACE "// nvcc:" "" flags "${flags}")
  separate_arguments(flags UNIX_COMMAND "${flags}")
  set(flags -std=c++17 -O2 -arch=sm_90 ${flags})
  file(STRINGS ${source} uses_cccl REGEX "^#include <(thrust|cub|cuda)/")
  if(NOT uses_cccl)
    heddle_program_test(${source} FLAGS ${flags}
      VARIANTS general
      FULL_VARIANTS x86-64 x86-64-v3 x86-64-v4)
  elseif(HEDDLE_CCCL AND source MATCHES "/(thrust_algorithms|cub_device)\\.cu$")
    # Their dozens of large kernels take half a minute to compile.
    heddle_program_test(${source} FLAGS ${flags} FULL_ONLY)
  elseif(HEDDLE_CCCL)
    heddle_program_test(${source} FLAGS ${flags} FULL_VARIANTS general)
  endif()
endforeach()
