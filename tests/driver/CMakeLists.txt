foreach(name IN ITEMS contexts linking memory modules streams virtual_memory)
  heddle_program_test(recorded/${name}.cu FLAGS -lcuda)
endforeach()
# Some of its attributes depend on the machine around the GPU.
heddle_program_test(recorded/tables.cu FLAGS -lcuda CPU_ONLY)
