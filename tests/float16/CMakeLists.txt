# At sm_75 much of bfloat16 is done without its instructions. The conformance programs use sm_90.
heddle_program_test(sixteen_bits.cu FLAGS -std=c++17)
heddle_program_test(eight_bits.cu FLAGS -std=c++17)
heddle_program_test(device_only.cu FLAGS -std=c++17 -O1)
heddle_program_test(host_compiler.cpp FLAGS -std=c++11 CPU_ONLY)
