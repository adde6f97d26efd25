// How long a launch would take, from what it counted.
#pragma once

#include <cstdint>

#include "profile/report.h"

namespace heddle::profile {

// How a launch's work is divided.
struct Spread {
  double blocks = 1;
  double warpsPerBlock = 1;
  double residentBlocks = 1;  // The most that an SM can hold.
  // As multiples of the mean warp's length: that of a block's longest warp, on average over the
  // blocks, and that of the longest warp of all.
  double blockLength = 1;
  double longestWarp = 1;
};

Timing estimateTime(const Gpu& gpu, const Spread& spread, const Counts& counts);

// The part of the launch's time, from 0 to 1, that one of its lines is to blame for.
double blame(const Gpu& gpu, const Timing& timing, const Counts& launch, const Counts& line);

// For work whose inside is not seen, but which is known to be well tuned.
double estimateTunedUs(const Gpu& gpu, double bytes, double flops = 0, bool isDouble = false);

// In billions of operations each second, with a multiply-add counting two.
double peakGflops(const Gpu& gpu, Counter precision);

}  // namespace heddle::profile
