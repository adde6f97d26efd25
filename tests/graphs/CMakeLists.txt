# The .expected files are an H100's output, from scripts/record-expected.sh.
foreach(name IN ITEMS conditionals memory)
  heddle_program_test(${name}.cu)
endforeach()
heddle_program_test(waiting_parents.cu FLAGS -rdc=true CPU_ONLY)
