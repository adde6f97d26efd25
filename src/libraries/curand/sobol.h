// Joe and Kuo's direction vectors for Sobol's sequence, which are the ones that cuRAND uses.
#pragma once

namespace heddle::library::random {

// cuRAND's tables have this many dimensions, and Boost's the first 3,667 of them.
inline constexpr unsigned kSobolDimensions = 20'000;
inline constexpr unsigned kKnownSobolDimensions = 3'667;

// One vector for each bit of Word, for each known dimension. Word has 32 or 64 bits.
template <class Word>
Word* directionVectors();

}  // namespace heddle::library::random
