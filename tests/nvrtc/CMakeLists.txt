heddle_program_test(programs.cu FLAGS -lnvrtc -lcuda)
