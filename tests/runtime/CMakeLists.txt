foreach(name IN ITEMS allocation copies error_table launches sticky streams waiting)
  heddle_program_test(recorded/${name}.cu)
endforeach()
heddle_program_test(recorded/per_thread_stream.cu FLAGS --default-stream per-thread)
# These print cache sizes and clocks, which differ even between an H100 and an H200.
heddle_program_test(recorded/attributes.cu CPU_ONLY)
heddle_program_test(recorded/devices.cu CPU_ONLY)

foreach(name IN ITEMS boxes host_threads lifetime misuse pool_reuse)
  heddle_program_test(${name}.cu)
endforeach()
heddle_program_test(exit_in_flight.cu CPU_ONLY)
heddle_program_test(managed_reset.cu CPU_ONLY)

set(plugin ${CMAKE_CURRENT_BINARY_DIR}/plugin.so)
add_test(NAME runtime.plugin.build COMMAND
  ${HEDDLE_NVCC} -shared -Xcompiler -fPIC ${CMAKE_CURRENT_SOURCE_DIR}/plugin.cu -o ${plugin})
set_tests_properties(runtime.plugin.build PROPERTIES FIXTURES_SETUP runtime.plugin)
heddle_program_test(plugin_host.cpp FLAGS -cudart none -ldl ARGS ${plugin} FIXTURES runtime.plugin)

# Programs call the runtime from .c and .cpp files that their own build gives to gcc.
find_program(GCC gcc)
foreach(standard IN ITEMS c99 c11 c++11 c++20)
  string(REGEX REPLACE "[0-9]+" "" language ${standard})
  set(test runtime.gcc_${standard})
  add_test(NAME ${test} COMMAND sh -c [["$@" -o "$0" && "./$0"]] ${test} ${GCC}
    -x ${language} -std=${standard} -pedantic -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR}/include
    ${CMAKE_CURRENT_SOURCE_DIR}/host_compiler.c -x none $<TARGET_FILE:heddle_runtime>
    -Wl,-rpath,$<TARGET_FILE_DIR:heddle_runtime>)
  set_tests_properties(${test} PROPERTIES ENVIRONMENT HEDDLE_DEVICE=cpu DISABLED $<NOT:$<BOOL:${GCC}>>)
endforeach()

# Choosing a device, on a machine whose driver is a mock.
add_library(mock_driver SHARED mock_driver.c)
set_target_properties(mock_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock_driver)
add_executable(count_devices count_devices.c)
target_link_libraries(count_devices PRIVATE heddle_runtime)
set_target_properties(count_devices PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(device_choice_test name environment output)
  add_test(NAME runtime.choice.${name} COMMAND count_devices)
  set_tests_properties(runtime.choice.${name} PROPERTIES
    ENVIRONMENT "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:mock_driver>;${environment}"
    PASS_REGULAR_EXPRESSION "^${output}\n$")
endfunction()

device_choice_test(cpu "HEDDLE_DEVICE=cpu" "1, cudaSuccess")
device_choice_test(auto_without_gpu "HEDDLE_DEVICE=;MOCK_INIT=100" "1, cudaSuccess")
device_choice_test(auto_with_old_driver "HEDDLE_DEVICE=auto"
  "heddle: using the CPU, because [^\n]* CUDA 11.4, and Heddle needs 12.8 or later\n1, cudaSuccess")
device_choice_test(auto_with_broken_driver "HEDDLE_DEVICE=auto;MOCK_INIT=803"
  "heddle: using the CPU, because NVIDIA's driver failed to start: [^\n]*\n1, cudaSuccess")
device_choice_test(gpu_without_gpu "HEDDLE_DEVICE=gpu;MOCK_INIT=100"
  "heddle: HEDDLE_DEVICE is gpu, but NVIDIA's driver finds no GPU\n0, cudaErrorNoDevice")
device_choice_test(unknown "HEDDLE_DEVICE=tpu"
  "heddle: HEDDLE_DEVICE is 'tpu', but must be auto, cpu or gpu\n0, cudaErrorNoDevice")
