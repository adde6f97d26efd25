// What a compiler can tell about the addresses in a function without running it.
#pragma once

#include <cstdint>
#include <vector>

#include "profile/code/flow.h"
#include "ptx/layout.h"

namespace heddle::profile {

// An unknown base plus a constant. Within a basic block, equal numbers mean equal bases.
struct KnownAddress {
  std::uint32_t base = 0;
  std::int64_t offset = 0;
  std::uint32_t alignment = 1;  // A power of two, up to 16.
  std::uint32_t remainder = 0;  // Of the whole address, divided by the alignment.
};

// One for each instruction. It means nothing for those that access no memory.
std::vector<KnownAddress> analyseAddresses(const ptx::Module& module, const ptx::Function& function,
                                           const std::vector<BasicBlock>& blocks,
                                           const ptx::SharedLayout& shared);

}  // namespace heddle::profile
