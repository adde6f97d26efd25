heddle_math_library(cufft)
target_link_libraries(heddle_cufft PRIVATE Eigen3::Eigen)
# C++'s complex product checks each result for NaNs, which a GPU does not.
target_compile_options(heddle_cufft PRIVATE -fcx-limited-range)
