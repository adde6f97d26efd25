// What a plan transforms, in cufftMakePlanMany64's terms, to which every kind of plan is reduced.
#pragma once

#include <cufft.h>

#include <array>
#include <cstddef>
#include <optional>

namespace heddle::library::fft {

// Lengths run from the slowest axis to the fastest.
using Lengths = std::array<long long, 3>;

// cuFFT's advanced data layout, in elements.
struct Embedding {
  Lengths lengths;
  long long stride;
  long long distance;
};

struct Shape {
  int rank;
  Lengths lengths;
  cufftType type;
  long long batch;
  std::optional<std::array<Embedding, 2>> embeddings;  // The input's and the output's.

  [[nodiscard]] bool isDouble() const { return (type & 0x40) != 0; }
  [[nodiscard]] bool hasRealInput() const { return type == CUFFT_R2C || type == CUFFT_D2Z; }
  [[nodiscard]] bool hasRealOutput() const { return type == CUFFT_C2R || type == CUFFT_Z2D; }
};

// Checks the arguments. Only `rank` entries of each array are used, and both embeddings or neither.
template <class Int>
Shape makeShape(int rank, const Int* n, const Int* inembed, Int istride, Int idist,
                const Int* onembed, Int ostride, Int odist, cufftType type, Int batch);

// An array of four axes: the batch, and then three, of which those beyond the rank have length 1.
struct Layout {
  std::array<std::size_t, 4> lengths;
  std::array<std::size_t, 4> strides;
  std::size_t elementBytes;

  // From the first element to the last.
  [[nodiscard]] std::size_t spanBytes() const;
  [[nodiscard]] std::size_t elements() const;
  // The same array without gaps.
  [[nodiscard]] Layout packed() const;
};

enum class End : bool { Input, Output };

Layout layoutOf(const Shape& shape, End end, bool inPlace);

// The usual measure, 5 n log2(n) for a complex transform and half of it for a real one.
double countFlops(const Shape& shape);

}  // namespace heddle::library::fft
