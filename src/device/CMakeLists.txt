add_library(heddle_device STATIC device.cpp h100.cpp textures.cpp observer.cpp)
target_include_directories(heddle_device PUBLIC ${PROJECT_SOURCE_DIR}/include)
