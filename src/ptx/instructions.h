// The instruction set, as enumerations and checks made from the table in instructions.def.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace heddle::ptx {

enum class Opcode : std::uint8_t {
#define INSTRUCTION(id, ...) id,
#include "ptx/instructions.def"
  Unsupported,
};

enum class Modifier : std::uint8_t {
#define MODIFIER(id, name) id,
#include "ptx/instructions.def"
  Count,
};

using Modifiers = std::bitset<size_t(Modifier::Count)>;

struct Instruction;

// Fills in the opcode, types and modifiers from a mnemonic's words, such as {"ld", "global",
// "f32"}. False if the table has no such form.
bool decodeMnemonic(std::span<const std::string_view> words, Instruction& instruction);

// Whether the ISA has an instruction that starts with this word, even if Heddle lacks it.
bool isOpcodeName(std::string_view word);

// What is wrong with a decoded instruction's operands, or nothing.
std::string checkOperands(const Instruction& instruction);

}  // namespace heddle::ptx
