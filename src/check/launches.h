// Checks a launch: hands each of its blocks' events to the right part, and watches for a deadlock.
#pragma once

#include <memory>

#include "check/state.h"

namespace heddle::check {

std::shared_ptr<device::LaunchObserver> checkLaunch(State& state,
                                                    std::shared_ptr<Operation> operation,
                                                    const device::LaunchView& view);

}  // namespace heddle::check
