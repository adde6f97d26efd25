# The sampler runs inside kernels, so it is always optimised, and for each instruction set.
function(heddle_add_sampler name)
  add_library(heddle_sampler_${name} OBJECT sampler.cpp)
  target_link_libraries(heddle_sampler_${name} PRIVATE heddle_device)
  target_compile_definitions(heddle_sampler_${name} PRIVATE HEDDLE_INSTRUCTION_SET=${name})
  target_compile_options(heddle_sampler_${name} PRIVATE -O3 -ffp-contract=off -Wno-psabi ${ARGN})
  target_sources(heddle_cpu PRIVATE $<TARGET_OBJECTS:heddle_sampler_${name}>)
endfunction()

heddle_add_sampler(baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  heddle_add_sampler(avx2 -mavx2)
endif()
