file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(heddle_gpu STATIC ${sources})
target_link_libraries(heddle_gpu PUBLIC heddle_device PRIVATE ${CMAKE_DL_LIBS})
