// Findings about the end of an allocation's life.
#pragma once

#include "check/state.h"

namespace heddle::check {

void checkFree(State& state, Address address, bool asPinned);
// Says why `address` can't be freed in the way that it was.
void explainBadFree(State& state, Finding& finding, Address address);
void reportLeaks(State& state);

}  // namespace heddle::check
