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

# The runtime API for kernels, which the device link adds to programs that call it.
set(runtime ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libheddle-device-runtime.bc)
add_custom_command(
  OUTPUT ${runtime}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
  COMMAND ${HEDDLE_DEVICE_CLANG} --cuda-device-only --offload-arch=sm_75 -nocudainc -nocudalib
          --cuda-path=/nonexistent --cuda-feature=+ptx87 --no-offload-new-driver
          --no-default-config -fgpu-rdc -fuse-cuid=none -D__CUDACC_RDC__
          -std=c++20 -O2 -Wall -Wno-unknown-cuda-version -fno-strict-aliasing
          -fno-vectorize -fno-slp-vectorize -fno-unroll-loops
          -I ${PROJECT_SOURCE_DIR}/src -I ${PROJECT_SOURCE_DIR}/include
          -MD -MF runtime.d -c -emit-llvm ${CMAKE_CURRENT_SOURCE_DIR}/device_runtime.cu -o ${runtime}
  DEPENDS device_runtime.cu
  DEPFILE runtime.d
  COMMENT "Building the device runtime"
  VERBATIM)
add_custom_target(heddle_devicelib ALL DEPENDS ${bitcode} ${runtime})
