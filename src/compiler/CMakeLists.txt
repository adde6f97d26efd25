add_library(heddle_container STATIC ../ptx/container.cpp)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(heddle_compiler STATIC ${sources})
target_link_libraries(heddle_compiler PUBLIC heddle_clang heddle_container)
set_property(SOURCE clang_command.cpp link.cpp PROPERTY COMPILE_DEFINITIONS
  HEDDLE_CLANG_PATH="${HEDDLE_CLANG}"
  HEDDLE_LINKER_PATH="${HEDDLE_LINKER}"
  HEDDLE_OPENMP_PATH="${HEDDLE_OPENMP_LIBRARY}")

add_executable(heddle-nvcc main.cpp)
target_link_libraries(heddle-nvcc PRIVATE heddle_compiler)
target_compile_definitions(heddle-nvcc PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
add_dependencies(heddle-nvcc heddle_devicelib)

# The prelude, precompiled for the commonest flags. Others are made on first use.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*)
add_custom_command(
  OUTPUT prelude.stamp
  COMMAND heddle-nvcc --precompile-prelude
  COMMAND heddle-nvcc --precompile-prelude -O3
  COMMAND ${CMAKE_COMMAND} -E touch prelude.stamp
  DEPENDS heddle-nvcc ${headers}
  COMMENT "Precompiling the prelude")
add_custom_target(heddle_prelude ALL DEPENDS prelude.stamp)

# For linking with a plain host compiler, CUDA's library names are linker scripts. They lead to a
# stub of libheddle.so whose SONAME is that library's full path, so the program needs no RUNPATH.
set(lib ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(stub ${lib}/libheddle-stub.so)
add_custom_command(
  OUTPUT ${stub}
  COMMAND ${HEDDLE_LLVM_IFS} --input-format=ELF --strip-needed --strip-undefined
          --soname=$<TARGET_FILE:heddle_runtime> --output-elf=${stub} $<TARGET_FILE:heddle_runtime>
  DEPENDS heddle_runtime
  VERBATIM)
add_custom_target(heddle_shims ALL DEPENDS ${stub})
add_dependencies(heddle-nvcc heddle_shims)

set(script "INPUT(\"${stub}\")\n")
if(HEDDLE_OPENMP_LIBRARY)
  string(APPEND script "INPUT(AS_NEEDED(\"${HEDDLE_OPENMP_LIBRARY}\"))\n")
endif()
foreach(name IN ITEMS libcudart.so libcudart_static.a libcuda.so libcudadevrt.a)
  file(CONFIGURE OUTPUT ${lib}/${name} CONTENT "${script}")
endforeach()
file(CREATE_LINK lib ${PROJECT_BINARY_DIR}/lib64 SYMBOLIC)

# A folder shaped like NVIDIA's toolkit, for Makefiles that call nvcc or take CUDA_HOME.
set(home ${PROJECT_BINARY_DIR}/cuda)
file(MAKE_DIRECTORY ${home}/bin)
file(CREATE_LINK ../../bin/heddle-nvcc ${home}/bin/nvcc SYMBOLIC)
foreach(folder IN ITEMS include lib lib64)
  file(CREATE_LINK ../${folder} ${home}/${folder} SYMBOLIC)
endforeach()
