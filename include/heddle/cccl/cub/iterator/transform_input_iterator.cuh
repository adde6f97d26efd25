#pragma clang system_header
#if __has_include_next(<cub/iterator/transform_input_iterator.cuh>)
#include_next <cub/iterator/transform_input_iterator.cuh>
#endif
#include "removed_iterators.cuh"
