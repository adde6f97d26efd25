add_executable(profile_tests models_test.cpp)
set_target_properties(profile_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_compile_options(profile_tests PRIVATE -O0)
target_compile_definitions(profile_tests PRIVATE
  LANE_PATTERNS="${CMAKE_CURRENT_SOURCE_DIR}/lane_patterns.tsv")
target_link_libraries(profile_tests PRIVATE heddle_profile_counting GTest::gtest_main)
gtest_discover_tests(profile_tests TEST_PREFIX profile. DISCOVERY_MODE PRE_TEST)

heddle_script_tests()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
function(add_report_test name class)
  add_test(NAME profile.${name} ${ARGN}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/reports.py ${class})
  set_tests_properties(profile.${name} PROPERTIES
    ENVIRONMENT "HEDDLE_BUILD=${PROJECT_BINARY_DIR};XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache"
    SKIP_RETURN_CODE 77
    TIMEOUT 600)
endfunction()
add_report_test(patterns Patterns)
add_report_test(programs Programs)
add_report_test(page Page)
add_report_test(counters Counters CONFIGURATIONS full)
