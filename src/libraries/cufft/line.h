// The unscaled transform of one contiguous line of any length.
//
// Eigen's FFT takes time in proportion to the length's prime factors. A length with a large one
// goes through Bluestein's method instead, which writes jk as (j^2 + k^2 - (k - j)^2) / 2 and so
// turns the transform into a convolution, of a length that is a power of two.
#pragma once

#include <algorithm>
#include <bit>
#include <complex>
#include <cstddef>
#include <numbers>
#include <unsupported/Eigen/FFT>
#include <vector>

namespace heddle::library::fft {

// It keeps tables and scratch memory, so each thread needs its own.
template <class Real>
class LineTransform {
 public:
  using Complex = std::complex<Real>;

  explicit LineTransform(std::size_t length) : length_(length) {
    fft_.SetFlag(Eigen::FFT<Real>::Unscaled);
    fft_.SetFlag(Eigen::FFT<Real>::HalfSpectrum);
    if (hasLargeFactor(length)) prepareConvolution();
  }

  // The two lines never overlap.
  void operator()(const Complex* from, Complex* to, bool inverse) {
    if (length_ == 1) {
      *to = *from;
    } else if (!chirp_.empty()) {
      convolve(from, to, inverse);
    } else if (inverse) {
      fft_.inv(to, from, length_);
    } else {
      fft_.fwd(to, from, length_);
    }
  }

  void operator()(const Real* from, Complex* to, bool /*inverse*/) {
    if (!needsWholeSpectrum()) return fft_.fwd(to, from, length_);
    whole_.assign(from, from + length_);
    const Complex* spectrum = transformWhole(false);
    std::copy_n(spectrum, length_ / 2 + 1, to);
  }

  void operator()(const Complex* from, Real* to, bool /*inverse*/) {
    if (!needsWholeSpectrum()) return fft_.inv(to, from, length_);
    whole_.assign(from, from + length_ / 2 + 1);
    while (whole_.size() < length_) whole_.push_back(std::conj(from[length_ - whole_.size()]));
    const Complex* signal = transformWhole(true);
    std::transform(signal, signal + length_, to, [](Complex value) { return value.real(); });
  }

 private:
  static bool hasLargeFactor(std::size_t length) {
    constexpr std::size_t kLargestDirectFactor = 31;
    for (std::size_t factor = 2; factor <= kLargestDirectFactor; ++factor) {
      while (length % factor == 0) length /= factor;
    }
    return length > 1;
  }

  [[nodiscard]] bool needsWholeSpectrum() const { return length_ == 1 || !chirp_.empty(); }

  const Complex* transformWhole(bool inverse) {
    whole_.resize(2 * length_);
    (*this)(whole_.data(), &whole_[length_], inverse);
    return &whole_[length_];
  }

  void prepareConvolution() {
    const std::size_t size = std::bit_ceil(2 * length_ - 1);
    chirp_.resize(length_);
    padded_.resize(size);
    spectrum_.resize(size);
    kernel_.resize(size);
    for (std::size_t k = 0; k < length_; ++k) {
      const double halfTurns = double(k * k % (2 * length_)) / double(length_);
      chirp_[k] = Complex(std::polar(1.0, -std::numbers::pi * halfTurns));
      padded_[k] = padded_[(size - k) % size] = std::conj(chirp_[k]) / Real(size);
    }
    fft_.fwd(kernel_.data(), padded_.data(), size);
  }

  // The inverse transform is the forward one between two conjugations.
  void convolve(const Complex* from, Complex* to, bool inverse) {
    const auto turn = [=](Complex value) { return inverse ? std::conj(value) : value; };
    for (std::size_t k = 0; k < length_; ++k) padded_[k] = turn(from[k]) * chirp_[k];
    std::fill(padded_.begin() + length_, padded_.end(), Complex{});
    fft_.fwd(spectrum_.data(), padded_.data(), padded_.size());
    for (std::size_t k = 0; k < spectrum_.size(); ++k) spectrum_[k] *= kernel_[k];
    fft_.inv(padded_.data(), spectrum_.data(), padded_.size());
    for (std::size_t k = 0; k < length_; ++k) to[k] = turn(padded_[k] * chirp_[k]);
  }

  std::size_t length_;
  Eigen::FFT<Real> fft_;
  std::vector<Complex> whole_;
  std::vector<Complex> chirp_, kernel_, padded_, spectrum_;  // For Bluestein's method.
};

}  // namespace heddle::library::fft
