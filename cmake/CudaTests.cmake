# Tests that build a CUDA program with heddle-nvcc and run it, as a user would.
#
#   heddle_program_test(SOURCE [NAME name] [FLAGS flag...] [ARGS argument...] [EXPECTED file]
#                       [ENVIRONMENT variable=value...] [VARIANTS variant...]
#                       [FULL_VARIANTS variant...] [CPU_ONLY] [FULL_ONLY] [FIXTURES fixture...])
#
# The test PART.NAME passes if the program exits with 0 and its standard output equals EXPECTED.
# PART is the calling folder, NAME defaults to the source's stem, and EXPECTED to the source's
# .expected file if there is one. The program is built once, by the test PART.NAME.build, which
# waits for FIXTURES. It runs in the calling folder's build directory, with an empty kernel cache.
#
# A variant is a further run of the same program, named PART.NAME.VARIANT and labelled VARIANT.
# VARIANTS always run; FULL_VARIANTS only under `ctest -C full`. Unless CPU_ONLY is given, `gpu` is
# among the latter. A variant that the machine can't run is reported as skipped. FULL_ONLY leaves
# the whole test to `ctest -C full`.

# Each variant: what it needs of the machine (see run_program.sh), then its environment.
set(HEDDLE_VARIANT_cpu       nothing  HEDDLE_DEVICE=cpu)
set(HEDDLE_VARIANT_gpu       gpu      HEDDLE_DEVICE=gpu)
set(HEDDLE_VARIANT_general   nothing  HEDDLE_DEVICE=cpu HEDDLE_DISABLE=structured)
set(HEDDLE_VARIANT_x86-64    sse2     HEDDLE_DEVICE=cpu HEDDLE_CPU=x86-64)
set(HEDDLE_VARIANT_x86-64-v3 avx2     HEDDLE_DEVICE=cpu HEDDLE_CPU=x86-64-v3)
set(HEDDLE_VARIANT_x86-64-v4 avx512vl HEDDLE_DEVICE=cpu HEDDLE_CPU=x86-64-v4)

set(HEDDLE_NVCC ${PROJECT_BINARY_DIR}/bin/heddle-nvcc)

function(heddle_program_test source)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CPU_ONLY;FULL_ONLY" "NAME;EXPECTED"
                        "FLAGS;ARGS;ENVIRONMENT;VARIANTS;FULL_VARIANTS;FIXTURES")
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME part)
  if(NOT arg_NAME)
    cmake_path(GET source STEM arg_NAME)
  endif()
  if(arg_EXPECTED)
    cmake_path(ABSOLUTE_PATH arg_EXPECTED)
  else()
    cmake_path(REPLACE_EXTENSION source .expected OUTPUT_VARIABLE arg_EXPECTED)
    if(NOT EXISTS ${arg_EXPECTED})
      set(arg_EXPECTED -)
    endif()
  endif()
  if(NOT arg_CPU_ONLY)
    list(APPEND arg_FULL_VARIANTS gpu)
  endif()

  set(base ${part}.${arg_NAME})
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}.program)
  set(slow)
  if(arg_FULL_ONLY)
    set(slow CONFIGURATIONS full)
  endif()
  add_test(NAME ${base}.build ${slow} COMMAND ${HEDDLE_NVCC} ${source} -o ${program} ${arg_FLAGS})
  set_tests_properties(${base}.build PROPERTIES
    FIXTURES_SETUP ${base}
    FIXTURES_REQUIRED "${arg_FIXTURES}"
    ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache
    TIMEOUT 600)

  set(always cpu ${arg_VARIANTS})
  set(variants ${always} ${arg_FULL_VARIANTS})
  list(REMOVE_DUPLICATES variants)
  foreach(variant IN LISTS variants)
    if(NOT DEFINED HEDDLE_VARIANT_${variant})
      message(FATAL_ERROR "${base}: there is no test variant named ${variant}")
    endif()
    set(environment ${HEDDLE_VARIANT_${variant}} ${arg_ENVIRONMENT})
    list(POP_FRONT environment needs)
    set(test ${base})
    if(NOT variant STREQUAL cpu)
      string(APPEND test .${variant})
    endif()
    set(configurations ${slow})
    if(NOT variant IN_LIST always)
      set(configurations CONFIGURATIONS full)
    endif()
    add_test(NAME ${test} ${configurations}
      COMMAND ${PROJECT_SOURCE_DIR}/tests/run_program.sh
              ${needs} ${program}.${variant} ${arg_EXPECTED} ${program} ${arg_ARGS})
    set_tests_properties(${test} PROPERTIES
      FIXTURES_REQUIRED ${base}
      ENVIRONMENT "${environment}"
      LABELS ${variant}
      SKIP_RETURN_CODE 77
      TIMEOUT 600)
  endforeach()
endfunction()

# Makes a test PART.STEM of each shell script in the calling folder. See tests/commands.sh.
function(heddle_script_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME part)
  file(GLOB scripts CONFIGURE_DEPENDS *.sh)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${part}.${name} COMMAND bash ${script})
    set_tests_properties(${part}.${name} PROPERTIES
      ENVIRONMENT "HEDDLE_BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}"
      SKIP_RETURN_CODE 77
      TIMEOUT 600)
  endforeach()
endfunction()
