add_library(heddle_gpu STATIC driver.cpp gpu_device.cpp gpu_module.cpp primary_context.cpp)
target_link_libraries(heddle_gpu PUBLIC heddle_device PRIVATE ${CMAKE_DL_LIBS})
