file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(heddle_ptx STATIC ${sources})
target_link_libraries(heddle_ptx PRIVATE heddle_fmt heddle_xxhash)
