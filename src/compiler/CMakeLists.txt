add_library(heddle_container STATIC ../ptx/container.cpp)

add_library(heddle_compiler STATIC
  clang_command.cpp
  compile.cpp
  device_backend.cpp
  device_checks.cpp
  device_link.cpp
  device_semantics.cpp
  diagnostics.cpp
  dialect.cpp
  driver.cpp
  flags.cpp
  frontend.cpp
  host_module.cpp
  installation.cpp
  link.cpp
  options.cpp
  prelude_cache.cpp
  respell.cpp
  source_files.cpp
  task.cpp)
target_link_libraries(heddle_compiler PUBLIC heddle_clang heddle_container)
set_property(SOURCE clang_command.cpp link.cpp PROPERTY COMPILE_DEFINITIONS
  HEDDLE_CLANG_PATH="${HEDDLE_CLANG}"
  HEDDLE_LINKER_PATH="${HEDDLE_LINKER}"
  HEDDLE_OPENMP_PATH="${HEDDLE_OPENMP_LIBRARY}")

add_executable(heddle-nvcc main.cpp)
target_link_libraries(heddle-nvcc PRIVATE heddle_compiler)
target_compile_definitions(heddle-nvcc PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
