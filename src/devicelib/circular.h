// Sine, cosine and tangent, and their inverses.
//
// An angle is written as n quarter turns plus a rest within pi / 4. The rest gives a sine and a
// cosine by polynomials, and the last two bits of n swap and negate them.
#pragma once

#include "devicelib/coefficients.h"
#include "devicelib/exact.h"

namespace heddle::devicelib {

template <class Real>
struct Angle {
  Wide<Real> rest;
  int quarters;
};

// Payne and Hanek's reduction. With x = m * 2^e, the bits of 2 / pi before place e - 1 add whole
// turns, so only the 192 from there on are multiplied by m.
HEDDLE_SLOW_PATH Angle<double> reduceHugeAngle(double x) {
  using Word = unsigned long long;
  using Fixed = unsigned __int128;
  if (!isFinite(x)) return {{kNan<double>, 0}, 0};
  const Word significand = (toBits(x) & ((1ULL << 52) - 1)) | 1ULL << 52;
  const unsigned start = storedExponent(x) - 52 - 2 + 64;
  const auto window = [&](unsigned index) -> Fixed {
    const Word* words = kTwoOverPiBits + start / 64 + index;
    return words[0] << start % 64 | words[1] >> 1 >> (63 - start % 64);
  };
  const Fixed turns =
      (window(0) * significand << 64) + window(1) * significand + (window(2) * significand >> 64);

  // Read as signed, the fraction of a quarter turn is the distance to the nearest one.
  const auto fraction = static_cast<__int128>(turns << 2);
  const auto piece = [&](int shift) {
    return double(Word(fraction >> shift) & ((1ULL << 40) - 1));
  };
  const Wide<double> top =
      exactSum(double(static_cast<long long>(fraction >> 80)) * 0x1p-49, piece(40) * 0x1p-89);
  const Wide<double> rest = normalized(top + piece(0) * 0x1p-129) * kPi<double>;
  return {normalized(rest), int(turns >> 126) + (fraction < 0)};
}

template <class Real>
HEDDLE_INLINE Angle<Real> reduceAngle(Real x);

HEDDLE_SLOW_PATH Angle<float> reduceHugeAngle(float x) {
  const auto [rest, quarters] = reduceAngle(double(x));
  return {{float(rest.high), float(rest.high - float(rest.high))}, quarters};
}

// For x >= 0. Cody and Waite's reduction subtracts n pi / 2 in three parts, the first exactly.
template <class Real>
HEDDLE_INLINE Angle<Real> reduceAngle(Real x) {
  if (x > forType<Real>(0x1p16F, 0x1p30)) [[unlikely]]
    return reduceHugeAngle(x);
  constexpr Real kSecond = -kPi<Real>.low / 2;
  constexpr Real kThird = -kPiRest<Real> / 2;
  const auto [n, quarters] = nearestInteger(x, kTwoOverPi<Real>.high);
  const Real first = fma(n, -kPi<Real>.high / 2, x);
  const Real rest = fma(n, kThird, fma(n, kSecond, first));
  // Only tan uses the low part; elsewhere it is optimised away.
  const Wide<Real> second = exactProduct(n, kSecond) + first;
  return {{rest, second.high - rest + fma(n, kThird, second.low)}, quarters};
}

// For x >= 0 half turns, where every step but the last is exact.
template <class Real>
HEDDLE_INLINE Angle<Real> reduceHalfTurns(Real x) {
  const Real withinTurn = fma(rint(x / 2), Real(-2), x);
  const auto [n, quarters] = nearestInteger(withinTurn, 2);
  return {kPi<Real> * fma(n, Real(-0.5), withinTurn), quarters};
}

template <class Number>
struct SineAndCosine {
  Number sine;
  Number cosine;
};

template <class Real>
HEDDLE_INLINE SineAndCosine<Real> sincosOfReduced(Real r) {
  const Real square = r * r;
  return {oddSeries(kSin<Real>, r), fma(kCos<Real>(square), square, Real(1))};
}

template <class Real>
HEDDLE_INLINE SineAndCosine<Wide<Real>> preciseSincosOfReduced(Wide<Real> r) {
  const Wide<Real> square = exactProduct(r.high, r.high);
  const Real sineTail = fma(kSin<Real>(square.high) * square.high, r.high, r.low);
  const Real cosineSlip = fma(square.low, Real(-0.5), -r.high * r.low);
  const Real cosineTail = fma(kCos<Real>(square.high), square.high, cosineSlip);
  return {exactOrderedSum(r.high, sineTail), exactOrderedSum(Real(1), cosineTail)};
}

// The sine of an angle that is `quarters` quarter turns past the one with this sine and cosine.
template <class Real>
HEDDLE_INLINE Real turnedSine(Real sine, Real cosine, int quarters) {
  const Real sign = fromBits<Real>(Bits<Real>(quarters) << (kSignShift<Real> - 1));
  return flipSign((quarters & 1) != 0 ? cosine : sine, sign);
}

template <class Real>
HEDDLE_INLINE SineAndCosine<Real> sineAndCosine(Real x) {
  const auto [rest, quarters] = reduceAngle(fabs(x));
  const auto [sine, cosine] = sincosOfReduced(rest.high);
  return {flipSign(turnedSine(sine, cosine, quarters), x), turnedSine(sine, cosine, quarters + 1)};
}

template <class Real>
HEDDLE_INLINE SineAndCosine<Real> sineAndCosineOfHalfTurns(Real x) {
  const auto [rest, quarters] = reduceHalfTurns(fabs(x));
  const auto [sine, cosine] = preciseSincosOfReduced(rest);
  // Adding zero turns -0 into +0.
  return {flipSign(turnedSine(sine.high, cosine.high, quarters) + 0, x),
          turnedSine(sine.high, cosine.high, quarters + 1) + 0};
}

HEDDLE_INLINE auto sin(auto x) { return sineAndCosine(x).sine; }
HEDDLE_INLINE auto cos(auto x) { return sineAndCosine(x).cosine; }
HEDDLE_INLINE auto sinpi(auto x) { return sineAndCosineOfHalfTurns(x).sine; }
HEDDLE_INLINE auto cospi(auto x) { return sineAndCosineOfHalfTurns(x).cosine; }

template <class Real>
HEDDLE_INLINE void sincos(Real x, Real* sine, Real* cosine) {
  const SineAndCosine<Real> both = sineAndCosine(x);
  *sine = both.sine;
  *cosine = both.cosine;
}

template <class Real>
HEDDLE_INLINE void sincospi(Real x, Real* sine, Real* cosine) {
  const SineAndCosine<Real> both = sineAndCosineOfHalfTurns(x);
  *sine = both.sine;
  *cosine = both.cosine;
}

template <class Real>
HEDDLE_INLINE Real tan(Real x) {
  const auto [rest, quarters] = reduceAngle(fabs(x));
  const auto [sine, cosine] = preciseSincosOfReduced(rest);
  const bool odd = (quarters & 1) != 0;
  return flipSign((select(odd, -cosine, sine) / select(odd, sine, cosine)).rounded(), x);
}

// eighths * pi / 4 + angle
template <class Real>
HEDDLE_INLINE Real plusEighthTurns(Wide<Real> angle, Real eighths) {
  return fma(eighths, kPi<Real>.high / 4, angle.high) + fma(eighths, kPi<Real>.low / 4, angle.low);
}

// asin(size) up to 1/2, and from there acos(size) = 2 asin(sqrt((1 - size) / 2)).
template <class Real>
HEDDLE_INLINE Wide<Real> asinOrAcos(Real size) {
  const bool large = size > Real(0.5);
  const Real square = large ? fma(size, Real(-0.5), Real(0.5)) : size * size;
  const Real first = large ? 2 * sqrt(square) : size;
  return {first, first * square * kAsin<Real>(square)};
}

template <class Real>
HEDDLE_INLINE Real asin(Real x) {
  const Wide<Real> angle = asinOrAcos(fabs(x));
  return copysign(fabs(x) > Real(0.5) ? plusEighthTurns(-angle, Real(2)) : angle.rounded(), x);
}

template <class Real>
HEDDLE_INLINE Real acos(Real x) {
  const Wide<Real> angle = asinOrAcos(fabs(x));
  const bool large = fabs(x) > Real(0.5);
  const Real eighths = !large ? 2 : x < 0 ? 4 : 0;
  return plusEighthTurns(large == (x < 0) ? -angle : angle, eighths);
}

// atan2 for y >= 0, where x and y are neither both zero nor near overflow. The point is reflected
// into the first octant, and turned back by an eighth if its slope is over 1/2.
template <class Real>
HEDDLE_INLINE Real angleOfPoint(Real y, Real x) {
  const bool steep = y > fabs(x);
  const Real rise = steep ? fabs(x) : y;
  const Real run = steep ? y : fabs(x);
  const bool turned = 2 * rise > run;
  const Real slope = (turned ? roundedSum(rise, -run) : rise) / (turned ? rise + run : run);

  Real eighths = turned ? 1 : 0;
  eighths = steep ? 2 - eighths : eighths;
  eighths = signBit(x) ? 4 - eighths : eighths;
  const Real first = steep == signBit(x) ? slope : -slope;
  const Real square = first * first;
  return plusEighthTurns(Wide{first, first * square * kAtan<Real>(square)}, eighths);
}

template <class Real>
HEDDLE_INLINE Real atan(Real x) {
  return copysign(angleOfPoint(fabs(x), Real(1)), x);
}

template <class Real>
HEDDLE_INLINE Real atan2(Real y, Real x) {
  Real rise = fabs(y);
  Real run = fabs(x);
  if (!isPositiveNormal(rise + run)) [[unlikely]] {
    if (rise == run) {
      run = 1;
      rise = rise == 0 ? 0 : 1;
    } else if (rise + run > 1) {
      rise /= 2;
      run /= 2;
    }
  }
  return copysign(angleOfPoint(rise, copysign(run, x)), y);
}

}  // namespace heddle::devicelib
