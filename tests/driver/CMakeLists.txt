foreach(name IN ITEMS contexts linking memory modules streams virtual_memory)
  heddle_program_test(recorded/${name}.cu FLAGS -lcuda)
endforeach()
# Some of its attributes depend on the machine around the GPU.
heddle_program_test(recorded/tables.cu FLAGS -lcuda CPU_ONLY)

heddle_program_test(processes.cu FLAGS -lcuda)
heddle_program_test(several_devices.cu FLAGS -lcuda CPU_ONLY
  ENVIRONMENT HEDDLE_DEVICE_COUNT=4 CUDA_VISIBLE_DEVICES=3,0,1,9,2)
heddle_script_tests()
