// Takes the direction vectors, and the one special function that quasirandom numbers need, from
// Boost.

#include "libraries/curand/sobol.h"

#include <boost/math/special_functions/erf.hpp>
#include <boost/random/sobol.hpp>
#include <limits>

double erfcinv(double tail) {
  namespace policies = boost::math::policies;
  return boost::math::erfc_inv(tail, policies::make_policy(policies::promote_double<false>()));
}

namespace heddle::library::random {

template <class Word>
Word* directionVectors() {
  static Word* const vectors = [] {
    constexpr unsigned kBits = std::numeric_limits<Word>::digits;
    boost::random::sobol_engine<Word, kBits> engine(kKnownSobolDimensions);
    auto* table = new Word[kKnownSobolDimensions * kBits];
    for (unsigned bit = 0; bit < kBits; ++bit) {
      // Point 2^(bit + 1) - 1 has a Gray code of that bit alone. Boost leaves out point 0.
      engine.seed((Word{2} << bit) - 2);
      for (unsigned dimension = 0; dimension < kKnownSobolDimensions; ++dimension) {
        table[dimension * kBits + bit] = engine();
      }
    }
    return table;
  }();
  return vectors;
}

template unsigned* directionVectors();
template unsigned long long* directionVectors();

}  // namespace heddle::library::random
