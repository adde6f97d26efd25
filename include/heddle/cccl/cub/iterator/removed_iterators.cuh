// The iterators that CUB 3 removed, as Thrust's; see thrust/functional.h in this folder.
#pragma once
#pragma clang system_header

#include <cub/version.cuh>

#if CUB_VERSION >= 300000
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/config.cuh>

CUB_NAMESPACE_BEGIN
namespace __heddle_removed {

template <typename _Value, typename _Offset = ptrdiff_t>
using ConstantInputIterator = THRUST_NS_QUALIFIER::constant_iterator<_Value, _Offset>;

template <typename _Value, typename _Offset = ptrdiff_t>
using CountingInputIterator = THRUST_NS_QUALIFIER::counting_iterator<_Value>;

template <typename _Offset = ptrdiff_t>
using DiscardOutputIterator = THRUST_NS_QUALIFIER::discard_iterator<>;

template <typename _Value, typename _Function, typename _Iterator, typename _Offset = ptrdiff_t>
using TransformInputIterator =
    THRUST_NS_QUALIFIER::transform_iterator<_Function, _Iterator, _Value, _Value>;

}  // namespace __heddle_removed
using namespace __heddle_removed;
CUB_NAMESPACE_END
#endif
