heddle_math_library(cublas)
target_link_libraries(heddle_cublas PRIVATE heddle_openblas)
# The legacy header can't share a file with the present one.
set_source_files_properties(legacy.cpp routines.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Its hundreds of functions only prepare calls, and optimising them fully would take a minute.
if(NOT CMAKE_BUILD_TYPE)
  set_source_files_properties(routines.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
