// Explains a fault in host code, on memory that CUDA gave out.
#pragma once

#include "check/state.h"

namespace heddle::check {

// Returns true if the access can be tried again.
bool checkHostFault(State& state, Address address);

}  // namespace heddle::check
