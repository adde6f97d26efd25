// The function objects that Thrust 3 removed. They come in by a using-directive, so a program's own
// replacements in namespace thrust hide them.
#pragma once
#pragma clang system_header

#include_next <thrust/functional.h>

#if THRUST_VERSION >= 300000
#include <cuda/std/functional>

THRUST_NAMESPACE_BEGIN
namespace __heddle_removed {

template <typename _Argument, typename _Result>
struct unary_function {
  using argument_type = _Argument;
  using result_type = _Result;
};

template <typename _First, typename _Second, typename _Result>
struct binary_function {
  using first_argument_type = _First;
  using second_argument_type = _Second;
  using result_type = _Result;
};

template <typename _Tp = void>
struct identity : unary_function<_Tp, _Tp> {
  constexpr const _Tp& operator()(const _Tp& __x) const { return __x; }
  constexpr _Tp& operator()(_Tp& __x) const { return __x; }
  constexpr _Tp operator()(_Tp&& __x) const { return static_cast<_Tp&&>(__x); }
};

template <>
struct identity<void> : ::cuda::std::identity {};

template <typename _Predicate>
constexpr auto not1(const _Predicate& __predicate) {
  return ::cuda::std::not_fn(__predicate);
}

template <typename _Predicate>
constexpr auto not2(const _Predicate& __predicate) {
  return ::cuda::std::not_fn(__predicate);
}

}  // namespace __heddle_removed
using namespace __heddle_removed;
THRUST_NAMESPACE_END
#endif
