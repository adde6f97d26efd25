// What the author might change, and what it would save.
#pragma once

#include <vector>

#include "profile/estimate/time.h"
#include "profile/report.h"

namespace heddle::profile {

// `kernel` is the sum of some launches, and `spread` is that of their mean.
void adviseOnKernel(const Gpu& gpu, const Launch& kernel, const Spread& spread,
                    std::vector<Advice>& advice);

// Adds advice on the report's transfers and launches, and then ranks all of it.
void adviseOnProgram(Report& report);

}  // namespace heddle::profile
