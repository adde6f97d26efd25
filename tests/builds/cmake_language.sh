# CMake with CUDA as a language of the project.
. "$(dirname "$0")/project.bash"

cat >threads.cu <<'END'
#include <omp.h>
int countThreads() {
  int count = 0;
#pragma omp parallel num_threads(3) reduction(+ : count)
  ++count;
  return count;
}
END
echo -e '#include <stdio.h>\nint countThreads(); int main() { printf("%d\\n", countThreads()); }' >count.cpp
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.24)
project(Language CXX CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

foreach(kind default native all list)
  add_executable(${kind}_architecture answer.cu)
  target_compile_definitions(${kind}_architecture PRIVATE ANSWER=__CUDA_ARCH_LIST__)
endforeach()
set_target_properties(native_architecture PROPERTIES CUDA_ARCHITECTURES native)
set_target_properties(all_architecture PROPERTIES CUDA_ARCHITECTURES all CUDA_RUNTIME_LIBRARY Shared)
set_target_properties(list_architecture PROPERTIES CUDA_ARCHITECTURES "90-virtual;80-real;86")

set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
add_library(archive STATIC twice.cu launch.cu)
add_library(device_functions STATIC twice.cu)
add_library(library SHARED launch.cu)
target_link_libraries(library PRIVATE device_functions)
foreach(kind archive library)
  add_executable(with_${kind} main.cpp)
  target_link_libraries(with_${kind} ${kind} CUDA::cudart)
endforeach()

add_library(text OBJECT answer.cu)
set_target_properties(text PROPERTIES CUDA_PTX_COMPILATION ON)

add_executable(threads threads.cu count.cpp)
target_compile_options(threads PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp>)
END
CXX=g++ says 'CUDA compiler identification is NVIDIA 13' cmake -G Ninja -B build
lacks "$rival/(bin|include|lib64/lib)" build/build.ninja

# The build needs none of the variables.
env -u CPATH -u LIBRARY_PATH -u CUDA_HOME -u CUDA_PATH cmake --build build --parallel 1
prints 750 build/default_architecture
prints 900 build/native_architecture
prints 750 build/all_architecture
prints 800 build/list_architecture
prints 42 build/with_archive
prints 42 build/with_library
prints 3 build/threads
has '\.entry _Z6answerPi' build/CMakeFiles/text.dir/answer.ptx
