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
