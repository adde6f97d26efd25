// Matches a mnemonic and its operands against the table of instructions.
#include "ptx/instructions.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "ptx/module.h"

namespace heddle::ptx {
namespace {

using TypeSet = std::uint32_t;

template <class... Types>
constexpr TypeSet setOf(Types... types) {
  return ((TypeSet{1} << unsigned(types)) | ...);
}

using enum Type;
constexpr TypeSet kNone = 0;
constexpr TypeSet kOptional = TypeSet{1} << 31;
constexpr TypeSet kInts32 = setOf(U32, S32);
constexpr TypeSet kWideInts = kInts32 | setOf(U64, S64);
constexpr TypeSet kInts = kWideInts | setOf(U16, S16);
constexpr TypeSet kBits32 = setOf(B32);
constexpr TypeSet kWideBits = setOf(B32, B64);
constexpr TypeSet kBits = kWideBits | setOf(B16);
constexpr TypeSet kLogical = kBits | setOf(Pred);
constexpr TypeSet kFloat32 = setOf(F32);
constexpr TypeSet kFloats = setOf(F32, F64);
constexpr TypeSet kNumbers = kInts | kFloats;
constexpr TypeSet kPackable = kNumbers | setOf(U16x2, S16x2);
constexpr TypeSet kScalars = kNumbers | kBits;
constexpr TypeSet kConvertible = kNumbers | setOf(U8, S8);
constexpr TypeSet kStorable = kScalars | setOf(B8, U8, S8);
constexpr TypeSet kReduced = setOf(U32, Pred) | kOptional;

struct Row {
  std::string_view name;
  std::array<TypeSet, 2> types;
  std::string_view modifiers;
  std::string_view operands;
};

constexpr std::array kRows = {
#define INSTRUCTION(id, name, first, second, modifiers, operands, lowering) \
  Row{name, {first, second}, modifiers, operands},
#include "ptx/instructions.def"
};

constexpr std::array<std::string_view, size_t(Modifier::Count)> kModifierNames = {
#define MODIFIER(id, name) name,
#include "ptx/instructions.def"
};

bool allows(const Row& row, std::string_view modifier) {
  for (std::string_view rest = row.modifiers; !rest.empty();) {
    const size_t end = std::min(rest.find(' '), rest.size());
    if (rest.substr(0, end) == modifier) return true;
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return false;
}

bool decodeWord(std::string_view word, const Row& row, Instruction& instruction) {
  if (auto type = findName<Type>(kTypeNames, word)) {
    const size_t place = instruction.types.size();
    instruction.types.push_back(*type);
    return place < row.types.size() && (row.types[place] & setOf(*type)) != 0;
  }
  // A cluster is always one block here, so its shared memory is the block's.
  if (word == "shared::cta" || word == "shared::cluster") word = "shared";
  if (word == "param::func" || word == "param::entry") word = "param";
  if (auto space = findName<Space>(kSpaceNames, word)) {
    instruction.space = *space;
    return allows(row, "space");
  }
  if (word == "v2" || word == "v4" || word == "v8") {
    instruction.vectorLength = word[1] - '0';
    return allows(row, "vector");
  }
  if (word.starts_with("L1") || word.starts_with("L2")) word = "hint";
  const auto modifier = findName<Modifier>(kModifierNames, word);
  if (!modifier || !allows(row, word)) return false;
  instruction.modifiers.set(size_t(*modifier));
  return true;
}

using Kind = Operand::Kind;

bool isWritable(const Operand& operand) {
  return operand.kind == Kind::Register || operand.kind == Kind::Sink;
}

bool isReadable(const Operand& operand) { return operand.kind <= Kind::Function; }

bool matches(const Operand& operand, char letter) {
  const bool isVector = operand.kind == Kind::Vector;
  switch (letter) {
    case 'd': return isWritable(operand);
    case 'a': return isReadable(operand);
    case 'D':
      return isWritable(operand) || ((isVector || operand.kind == Kind::Pair) &&
                                     std::ranges::all_of(operand.elements, isWritable));
    case 'A':
      return isReadable(operand) || (isVector && std::ranges::all_of(operand.elements, isReadable));
    case 'm': return operand.kind == Kind::Address;
    default: return operand.kind == Kind::Label || operand.kind == Kind::List;
  }
}

}  // namespace

bool decodeMnemonic(std::span<const std::string_view> words, Instruction& instruction) {
  static const auto kOpcodes = [] {
    std::unordered_map<std::string_view, Opcode> opcodes;
    for (size_t i = 0; i < kRows.size(); ++i) opcodes[kRows[i].name] = Opcode(i);
    return opcodes;
  }();
  const auto found = kOpcodes.find(words.front());
  if (found == kOpcodes.end()) return false;
  instruction.opcode = found->second;
  const Row& row = kRows[size_t(found->second)];
  for (const std::string_view word : words.subspan(1)) {
    if (!decodeWord(word, row, instruction)) return false;
  }
  const size_t given = instruction.types.size();
  return given == row.types.size() || row.types[given] == kNone ||
         (row.types[given] & kOptional) != 0;
}

std::string checkOperands(const Instruction& instruction) {
  const Row& row = kRows[size_t(instruction.opcode)];
  if (row.operands == "*") return {};
  std::string letters(row.operands);
  const size_t required = std::min(letters.find('/'), letters.size());
  std::erase(letters, '/');
  const size_t given = instruction.operands.size();
  if (given < required || given > letters.size()) {
    return fmt::format("'{}' cannot have {} operands", row.name, given);
  }
  for (size_t i = 0; i < given; ++i) {
    if (!matches(instruction.operands[i], letters[i])) {
      return fmt::format("operand {} of '{}' is of the wrong kind", i + 1, row.name);
    }
  }
  return {};
}

}  // namespace heddle::ptx
