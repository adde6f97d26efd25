add_executable(ptx_tests parser_test.cpp)
set_target_properties(ptx_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_compile_options(ptx_tests PRIVATE -O0)
target_link_libraries(ptx_tests PRIVATE heddle_ptx GTest::gtest_main)
gtest_discover_tests(ptx_tests TEST_PREFIX ptx. DISCOVERY_MODE PRE_TEST)

heddle_program_test(unsupported.cu CPU_ONLY)
