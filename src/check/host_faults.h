// Explains a fault in host code, on memory that CUDA gave out.
#pragma once

#include "check/state.h"

namespace heddle::check {

// `function` is the host function that the thread is in, if any. Returns true if the access can be
// tried again.
bool checkHostFault(State& state, Address address, const Operation* function);

}  // namespace heddle::check
