// The operators and helpers that CUB 3 removed; see thrust/functional.h in this folder. Every
// algorithm of CUB includes this header.
#pragma once
#pragma clang system_header

#include_next <cub/thread/thread_operators.cuh>

#if CUB_VERSION >= 300000
#include <cuda/functional>
#include <cuda/std/functional>

CUB_NAMESPACE_BEGIN
namespace __heddle_removed {

using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;

template <int _Value>
struct Int2Type {
  enum { VALUE = _Value };
};

template <typename _Dividend, typename _Divisor>
constexpr _Dividend DivideAndRoundUp(_Dividend __n, _Divisor __d) {
  return static_cast<_Dividend>((__n / __d) + (__n % __d != 0 ? 1 : 0));
}

#ifdef __CUDACC__
__device__ inline void CTA_SYNC() { __syncthreads(); }
__device__ inline void WARP_SYNC(unsigned __mask) { __syncwarp(__mask); }
__device__ inline unsigned LaneId() { return __nvvm_read_ptx_sreg_laneid(); }
__device__ inline unsigned WarpId() { return __nvvm_read_ptx_sreg_warpid(); }
__device__ inline unsigned LaneMaskLt() { return __nvvm_read_ptx_sreg_lanemask_lt(); }
__device__ inline unsigned LaneMaskLe() { return __nvvm_read_ptx_sreg_lanemask_le(); }
__device__ inline unsigned LaneMaskGt() { return __nvvm_read_ptx_sreg_lanemask_gt(); }
__device__ inline unsigned LaneMaskGe() { return __nvvm_read_ptx_sreg_lanemask_ge(); }
#endif

}  // namespace __heddle_removed
using namespace __heddle_removed;
CUB_NAMESPACE_END
#endif
