// What one PTX instruction costs a warp, once a GPU's compiler has made machine code of it.
#pragma once

#include "profile/counts.h"
#include "ptx/module.h"

namespace heddle::profile {

struct Cost {
  double slots = 1;  // Machine instructions.
  // How many of those go to each unit that can't take one in every cycle.
  double integerSlots = 0;
  double singleSlots = 0;
  double doubleSlots = 0;
  double specialSlots = 0;
  double l1Cycles = 0;  // Beside those of its requests.
  double latency = 4;   // Cycles until the result is ready, unless it comes from global memory.
  double flops = 0;     // For each active lane.
  Counter precision = SingleFlops;
};

Cost costOf(const ptx::Instruction& instruction);

// Whether its result has to come from L1 or beyond.
bool waitsForMemory(const ptx::Instruction& instruction);

bool readsTexture(const ptx::Instruction& instruction);
bool isBlockBarrier(const ptx::Instruction& instruction);

}  // namespace heddle::profile
