foreach(example IN ITEMS blur convolution)
  heddle_program_test(${PROJECT_SOURCE_DIR}/examples/${example}.cu
    ARGS ${PROJECT_SOURCE_DIR}/examples/sample.jpg ${example}.png)
endforeach()

# Runs the two programs built above on pictures of its own.
add_executable(examples_test examples_test.cpp)
target_link_libraries(examples_test PRIVATE GTest::gmock_main)
target_compile_options(examples_test PRIVATE -O0)
foreach(variant IN ITEMS cpu gpu)
  set(environment ${HEDDLE_VARIANT_${variant}} EXAMPLES=${CMAKE_CURRENT_BINARY_DIR})
  list(POP_FRONT environment needs)
  add_test(NAME examples.pictures.${variant}
    COMMAND ${PROJECT_SOURCE_DIR}/tests/run_program.sh
            ${needs} ${CMAKE_CURRENT_BINARY_DIR}/${variant} - $<TARGET_FILE:examples_test>)
  set_tests_properties(examples.pictures.${variant} PROPERTIES
    FIXTURES_REQUIRED "examples.blur;examples.convolution"
    ENVIRONMENT "${environment}"
    LABELS ${variant}
    SKIP_RETURN_CODE 77)
endforeach()

# The textbook's programs check themselves. A first line "// nvcc: FLAGS" gives their flags. The one
# that needs MPI is in tests/embedding.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/textbook/*.cu)
list(FILTER sources EXCLUDE REGEX "/halo_exchange.cu$")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} flags LIMIT_COUNT 1 REGEX "^// nvcc:")
  string(REPLACE "// nvcc: " "" flags "${flags}")
  heddle_program_test(${source} NAME textbook_${name} FLAGS ${flags})
endforeach()

find_package(Python3 REQUIRED)
add_test(NAME examples.tutorial
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tutorial.py
          ${PROJECT_SOURCE_DIR}/docs/tutorial.md ${PROJECT_BINARY_DIR}/bin)
set_tests_properties(examples.tutorial PROPERTIES
  ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache TIMEOUT 600)
