// What the threads of a kernel can observe of one another, and so which schedules are safe.
#pragma once

#include "codegen/analysis/divergence.h"

namespace heddle::codegen {

// Whether a thread could tell which others share its warp, or that they run in lockstep. If not,
// lanes may be grouped in any way.
bool lanesInteract(Function& function);

// Why the kernel needs the general schedule, or nothing if masks can express it. `function` has
// been through normalizeFlow().
StringRef whyGeneral(Function& function, const Flow& flow);

// The blocks from which a barrier can be reached, by place.
std::vector<bool> findBlocksBeforeBarriers(const Flow& flow);

}  // namespace heddle::codegen
