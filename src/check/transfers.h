// Checks work that moves whole ranges of memory: copies, fills and libraries' routines.
#pragma once

#include <memory>

#include "check/state.h"

namespace heddle::check {

// Before the runtime judges it.
void checkCopyRequest(State& state, const cudaMemcpy3DParms& copy);

// These are called in the operation's turn.
void checkCopy(State& state, const std::shared_ptr<Operation>& operation, const device::Copy& copy);
void checkFill(State& state, const std::shared_ptr<Operation>& operation, const device::Fill& fill);
void checkRegion(State& state, const std::shared_ptr<Operation>& operation,
                 const device::NativeRegion& region);

}  // namespace heddle::check
