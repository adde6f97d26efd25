# The .expected files are an H100's output, from scripts/record-expected.sh. The other programs check
# themselves.
foreach(name IN ITEMS capture conditionals executables memory nodes)
  heddle_program_test(${name}.cu)
endforeach()
heddle_program_test(driver.cu FLAGS -lcuda)
heddle_program_test(uses.cu FLAGS -lcuda)

heddle_program_test(children.cu FLAGS -rdc=true)
heddle_program_test(child_work.cu FLAGS -rdc=true --default-stream per-thread
                    ${CMAKE_CURRENT_SOURCE_DIR}/child_library.cu)
heddle_program_test(waiting_parents.cu FLAGS -rdc=true CPU_ONLY)
