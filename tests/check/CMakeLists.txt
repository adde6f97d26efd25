heddle_script_tests()

find_package(Python3 REQUIRED)
function(heddle_check_test name script)
  add_test(NAME check.${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${script}
           ${PROJECT_BINARY_DIR}/bin/heddle ${ARGN})
  set_tests_properties(check.${name} PROPERTIES
    ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache TIMEOUT 600)
endfunction()

file(GLOB programs CONFIGURE_DEPENDS programs/*.cu)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  heddle_check_test(${name} expect.py ${program})
endforeach()
