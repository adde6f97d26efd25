# The device math library, as NVPTX bitcode that the compiler links into programs.
find_program(HEDDLE_DEVICE_CLANG clang HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

set(bitcode ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libheddle-device.bc)
add_custom_command(
  OUTPUT ${bitcode}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
  COMMAND ${HEDDLE_DEVICE_CLANG} --target=nvptx64-nvidia-cuda -march=sm_75 -nogpulib
          --cuda-path=/nonexistent -Xclang -target-feature -Xclang +ptx87
          --no-default-config -nostdinc
          -std=c++20 -O2 -Wall -Wextra -fno-exceptions -fno-math-errno -ffp-contract=off
          -fno-strict-aliasing -fno-convergent-functions -fno-vectorize -fno-slp-vectorize
          -I ${PROJECT_SOURCE_DIR}/src -I ${PROJECT_SOURCE_DIR}/include
          -MD -MF library.d -c -emit-llvm ${CMAKE_CURRENT_SOURCE_DIR}/library.cpp -o ${bitcode}
  DEPENDS library.cpp
  DEPFILE library.d
  COMMENT "Building the device library"
  VERBATIM)
add_custom_target(heddle_devicelib ALL DEPENDS ${bitcode})
