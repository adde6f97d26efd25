# The first few generated kernels, against the hashes that an H100 gave. fuzz.py checks any others.
set(count 40)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(source ${CMAKE_CURRENT_BINARY_DIR}/kernels.cu)
add_test(NAME differential.generate
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py emit 1-${count} ${source})
set_tests_properties(differential.generate PROPERTIES FIXTURES_SETUP differential.source)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS h100.txt)
file(STRINGS h100.txt hashes LIMIT_COUNT ${count})
list(JOIN hashes "\n" hashes)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/kernels.expected "${hashes}\n")

heddle_program_test(${source}
  FIXTURES differential.source
  FLAGS -std=c++17 -arch=sm_90 -w -I${CMAKE_CURRENT_SOURCE_DIR}
  VARIANTS general
  FULL_VARIANTS x86-64 x86-64-v3 x86-64-v4)
