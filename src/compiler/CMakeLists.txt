add_library(heddle_container STATIC ../ptx/container.cpp)
