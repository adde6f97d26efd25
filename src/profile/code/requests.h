// The requests that a GPU makes for each memory access in a function's PTX.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "profile/code/flow.h"
#include "ptx/layout.h"

namespace heddle::profile {

// A request, relative to the address that the instruction names.
struct Piece {
  std::int32_t offset = 0;
  std::uint32_t bytes = 0;
};

// For each access that NVIDIA's compiler would not leave as it is, by its index, the requests that
// it becomes: none if it is merged into an earlier one.
using Rewrites = std::map<std::uint32_t, std::vector<Piece>>;

Rewrites findRewrites(const ptx::Module& module, const ptx::Function& function,
                      const std::vector<BasicBlock>& blocks, const ptx::SharedLayout& shared);

}  // namespace heddle::profile
