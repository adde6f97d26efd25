// A routine's arrays and scalars. Making one checks its arguments at once. Later, when the stream
// reaches the call, at() turns it into something that host code can use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "device/native_work.h"

namespace heddle::library::blas {

// One run of a routine's body. A batched routine has one for each member.
struct Turn {
  device::NativeHost& host;
  int member;
};

// Where an array is, for each member of a batch.
struct Location {
  const void* address;
  long long stride = 0;   // In elements.
  bool indirect = false;  // The address is that of a device array of pointers.
};

template <class T>
struct Pointer : Location {
  Pointer(T* array, long long stride = 0) : Location{array, stride} {}
  Pointer(T* const* arrays) : Location{arrays, 0, true} {}
  explicit Pointer(const Location& location) : Location(location) {}
};

// As parameters, these take one array or a batch, and leave T to be deduced from elsewhere.
template <class T>
using In = std::type_identity_t<Pointer<const T>>;
template <class T>
using Out = std::type_identity_t<Pointer<T>>;

// An array of any type.
class Storage {
 public:
  // The shape is in elements: `runs` runs of `length`, `step` apart.
  Storage(const char* name, Location location, std::size_t elementBytes, std::size_t length,
          std::size_t runs, std::size_t step, bool written);

  [[nodiscard]] bool isOutput() const { return region_.written && region_.rowBytes != 0; }
  // Null if the array is empty or goes unused.
  [[nodiscard]] void* reach(Turn turn, bool needsValues) const;

 protected:
  Location location_;
  std::size_t elementBytes_;
  device::NativeRegion region_;
};

template <class T>
class Scalar;

// The routine reads it, and unless T is const, writes it.
template <class T>
class Array : public Storage {
 public:
  Array(const char* name, Location location, std::size_t length, std::size_t runs = 1,
        std::size_t step = 0)
      : Storage(name, location, sizeof(T), length, runs, step, !std::is_const_v<T>) {}

  [[nodiscard]] T* at(Turn turn) const { return static_cast<T*>(reach(turn, true)); }

  // Only a triangle or a band of it is used.
  [[nodiscard]] Array sparse() && {
    region_.sparse = true;
    return *this;
  }

  [[nodiscard]] Array overwritten() && {
    region_.read = false;
    return *this;
  }

  template <class S>
  struct Scaled {
    Array array;
    Scalar<S> factor;

    [[nodiscard]] bool isOutput() const { return array.isOutput(); }
    [[nodiscard]] T* at(Turn turn) const {
      return static_cast<T*>(array.reach(turn, factor.at(turn).value != S{}));
    }
  };

  // BLAS does not read an array whose factor is zero, so it may be unset, or hold NaNs.
  template <class S>
  [[nodiscard]] Scaled<S> times(const Scalar<S>& factor) && {
    return {*this, factor};
  }
};

// CBLAS takes a real scalar by value, and a complex one by its address.
template <class T>
struct Value {
  T value;

  operator T() const { return value; }
  operator const void*() const { return &value; }
};

// In host pointer mode the value is taken during the call, and otherwise when the stream gets here.
template <class T>
class Scalar {
 public:
  explicit Scalar(const T& value) : value_(value) {}
  explicit Scalar(const Array<const T>& onDevice) : onDevice_(onDevice) {}

  [[nodiscard]] Value<T> at(Turn turn) const { return {onDevice_ ? *onDevice_->at(turn) : value_}; }

 private:
  T value_{};
  std::optional<Array<const T>> onDevice_;
};

// A value that the routine stores, in the memory that the pointer mode names.
template <class T>
struct Result {
  T* onHost;
  Array<T> onDevice;

  [[nodiscard]] bool isOutput() const { return true; }
  [[nodiscard]] T* at(Turn turn) const { return onHost != nullptr ? onHost : onDevice.at(turn); }
};

void checkMatrix(const char* name, int rows, int columns, int ld);
void checkVector(const char* name, int length, int increment);

template <class T>
Array<T> matrix(const char* name, Location location, int rows, int columns, int ld) {
  checkMatrix(name, rows, columns, ld);
  return {name, location, std::size_t(rows), std::size_t(columns), std::size_t(ld)};
}

// Level 1 takes any length and increment.
template <class T>
Array<T> anyVector(const char* name, Location location, int length, int increment) {
  const long long step = increment < 0 ? -static_cast<long long>(increment) : increment;
  return {name, location, 1, std::size_t(length < 0 ? 0 : length), std::size_t(step)};
}

template <class T>
Array<T> vector(const char* name, Location location, int length, int increment) {
  checkVector(name, length, increment);
  return anyVector<T>(name, location, length, increment);
}

// A triangle whose columns follow each other without gaps.
template <class T>
Array<T> packed(Location location, int order) {
  checkVector("AP", order, 1);
  return {"AP", location, std::size_t(order) * (std::size_t(order) + 1) / 2};
}

// Indexes a vector. With a negative increment, element 0 is the last in memory.
template <class T>
class Strided {
 public:
  Strided(T* array, int length, int increment)
      : first_(increment < 0 && length > 0 ? array - std::ptrdiff_t(length - 1) * increment
                                           : array),
        increment_(increment) {}
  T& operator[](std::ptrdiff_t i) const { return first_[i * increment_]; }

 private:
  T* first_;
  std::ptrdiff_t increment_;
};

// Indexes a matrix.
template <class T>
struct Grid {
  T* array;
  std::ptrdiff_t ld;

  T& operator()(std::ptrdiff_t row, std::ptrdiff_t column) const {
    return array[row + column * ld];
  }
};

}  // namespace heddle::library::blas
