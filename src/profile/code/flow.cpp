#include "profile/code/flow.h"

#include <algorithm>
#include <map>

namespace heddle::profile {
namespace {

using ptx::Opcode;
using Kind = ptx::Operand::Kind;

void collect(const ptx::Operand& operand, Kind kind, std::vector<std::uint32_t>& indices) {
  if (operand.kind == kind) indices.push_back(operand.index);
  for (const ptx::Operand& element : operand.elements) collect(element, kind, indices);
}

bool leavesBlock(const ptx::Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  return opcode == Opcode::Bra || opcode == Opcode::Brx || opcode == Opcode::Ret ||
         opcode == Opcode::Exit || opcode == Opcode::Trap;
}

std::vector<std::uint32_t> targetsOf(const ptx::Function& function,
                                     const ptx::Instruction& instruction) {
  std::vector<std::uint32_t> targets;
  for (const ptx::Operand& operand : instruction.operands) collect(operand, Kind::Label, targets);
  for (std::uint32_t& target : targets) target = function.labels[target];
  return targets;
}

bool writesFirstOperand(const ptx::Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Bar:
    case Opcode::Barrier: return instruction.has(ptx::Modifier::Red);
    case Opcode::Brx:
    case Opcode::Call:
    case Opcode::Nanosleep: return false;
    default: return !instruction.operands.empty() && instruction.operands[0].kind != Kind::Address;
  }
}

}  // namespace

std::vector<BasicBlock> findBasicBlocks(const ptx::Function& function) {
  const std::uint32_t size = function.instructions.size();
  std::map<std::uint32_t, std::uint32_t> blockAt = {{0, 0}, {size, 0}};
  for (std::uint32_t i = 0; i < size; ++i) {
    if (!leavesBlock(function.instructions[i])) continue;
    blockAt[i + 1];
    for (const std::uint32_t target : targetsOf(function, function.instructions[i])) {
      blockAt[target];
    }
  }
  std::vector<BasicBlock> blocks;
  for (auto& [begin, number] : blockAt) {
    if (!blocks.empty()) blocks.back().end = begin;
    number = blocks.size();
    if (begin < size) blocks.push_back({.begin = begin});
  }
  for (BasicBlock& block : blocks) {
    const ptx::Instruction& last = function.instructions[block.end - 1];
    std::vector<std::uint32_t> targets = targetsOf(function, last);
    if (!leavesBlock(last) || last.guard) targets.push_back(block.end);
    for (const std::uint32_t target : targets) {
      if (target < size) block.successors.push_back(blockAt[target]);
    }
  }
  return blocks;
}

Registers registersOf(const ptx::Instruction& instruction) {
  Registers registers;
  if (instruction.guard) collect(*instruction.guard, Kind::Register, registers.read);
  bool writes = writesFirstOperand(instruction);
  for (const ptx::Operand& operand : instruction.operands) {
    collect(operand, Kind::Register, writes ? registers.written : registers.read);
    writes = false;
  }
  return registers;
}

const ptx::Operand* addressOf(const ptx::Instruction& instruction) {
  const auto found = std::ranges::find(instruction.operands, Kind::Address, &ptx::Operand::kind);
  return found == instruction.operands.end() ? nullptr : &*found;
}

}  // namespace heddle::profile
