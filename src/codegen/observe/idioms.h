// Finds what the checker can't tell from one event: what a load is for, and where a barrier ends.
#pragma once

#include "codegen/observe/events.h"

namespace heddle::codegen {

// The loads that earn EventHeader::Polls or EventHeader::Waits, with those flags.
DenseMap<const Value*, std::uint8_t> findWaitingLoads(Function& function);

// Marks, for each barrier, the first place at which a thread that skipped it would go on working.
void addBypassEvents(Function& kernel);

}  // namespace heddle::codegen
