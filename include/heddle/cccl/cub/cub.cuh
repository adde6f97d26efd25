#pragma clang system_header
#include_next <cub/cub.cuh>
#include "iterator/removed_iterators.cuh"
