heddle_script_tests()
heddle_program_test(dialect.cu FLAGS -w)
heddle_program_test(tuning.cu)

add_executable(container_test container_test.cpp)
set_target_properties(container_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_compile_options(container_test PRIVATE -O0)
target_link_libraries(container_test PRIVATE heddle_container GTest::gtest_main)
add_test(NAME compiler.container COMMAND container_test)
