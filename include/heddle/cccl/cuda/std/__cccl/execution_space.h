// Clang rejects __host__ on a deduction guide, and elsewhere the word alone means nothing.
#pragma once
#pragma clang system_header

#include_next <cuda/std/__cccl/execution_space.h>

#undef _CCCL_HOST
#define _CCCL_HOST
