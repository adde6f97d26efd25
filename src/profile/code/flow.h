// The basic blocks of a PTX function, and the registers that an instruction reads and writes.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/module.h"

namespace heddle::profile {

struct BasicBlock {
  std::uint32_t begin = 0;  // Indices of instructions.
  std::uint32_t end = 0;
  std::vector<std::uint32_t> successors;
};

std::vector<BasicBlock> findBasicBlocks(const ptx::Function& function);

struct Registers {
  std::vector<std::uint32_t> read;
  std::vector<std::uint32_t> written;
};

Registers registersOf(const ptx::Instruction& instruction);

// The [address] of a memory access, or null.
const ptx::Operand* addressOf(const ptx::Instruction& instruction);

}  // namespace heddle::profile
