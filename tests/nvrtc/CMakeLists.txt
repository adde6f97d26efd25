heddle_program_test(programs.cu FLAGS -lnvrtc -lcuda)
heddle_program_test(optional_headers.cu FLAGS -lnvrtc CPU_ONLY)
heddle_program_test(sources.cu FLAGS -lnvrtc -lcuda)
