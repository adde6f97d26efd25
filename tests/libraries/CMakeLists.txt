# Each .expected file is what NVIDIA's library printed on an H100, less its own "** On entry to"
# lines. A program's name begins with its library's.
file(GLOB sources CONFIGURE_DEPENDS *.cu *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  string(REGEX REPLACE "_.*" "" library ${name})
  heddle_program_test(${source} FLAGS -l${library})
endforeach()

heddle_script_tests()
