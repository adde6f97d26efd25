// Two analyses of integer registers. The first finds their low bits, by meeting those of all of a
// register's definitions until nothing changes: a counter that starts at 0 and grows by 4 ends in
// 00. The second writes each value as a sum of unknowns and a constant, so that tile[y * 16 + k]
// and tile[(y * 16 + k) | 1] are seen to be four bytes apart.
#include "profile/code/addresses.h"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>

namespace heddle::profile {
namespace {

using ptx::Instruction;
using ptx::Modifier;
using ptx::Opcode;
using ptx::Operand;
using Kind = Operand::Kind;

constexpr unsigned kTrackedBits = 16;
constexpr unsigned kAlignmentBits = 4;

// The lowest `count` bits of a value are those of `value`.
struct LowBits {
  unsigned count = 0;
  std::uint64_t value = 0;

  static LowBits of(unsigned count, std::uint64_t value) {
    count = std::min(count, kTrackedBits);
    return {count, value & ((1U << count) - 1)};
  }
  [[nodiscard]] unsigned zeros() const { return std::countr_zero(value | 1U << count); }
  bool operator==(const LowBits&) const = default;
};

LowBits meet(LowBits a, LowBits b) {
  return LowBits::of(std::min({a.count, b.count, unsigned(std::countr_zero(a.value ^ b.value))}),
                     a.value);
}

LowBits operator+(LowBits a, LowBits b) {
  return LowBits::of(std::min(a.count, b.count), a.value + b.value);
}

LowBits operator*(LowBits a, LowBits b) {
  return LowBits::of(std::min(a.count + b.zeros(), b.count + a.zeros()), a.value * b.value);
}

LowBits operator&(LowBits a, LowBits b) {
  return LowBits::of(std::max({std::min(a.count, b.count), a.zeros(), b.zeros()}),
                     a.value & b.value);
}

// Unknowns, each with its factor, plus a constant. Overflow is ignored, as it is for `int`.
struct Sum {
  using Terms = std::map<std::uint64_t, std::uint64_t>;
  Terms terms;
  std::uint64_t constant = 0;

  Sum& add(const Sum& other, std::uint64_t factor = 1) {
    for (const auto& [unknown, times] : other.terms) {
      if ((terms[unknown] += times * factor) == 0) terms.erase(unknown);
    }
    constant += other.constant * factor;
    return *this;
  }
};

std::optional<Sum> multiply(const Sum& a, const Sum& b) {
  if (b.terms.empty()) return Sum{}.add(a, b.constant);
  if (a.terms.empty()) return Sum{}.add(b, a.constant);
  return std::nullopt;
}

// Whether it computes one integer in a way that the analyses may follow.
bool isPlainInteger(const Instruction& instruction) {
  const auto isInteger = [](ptx::Type type) {
    return type >= ptx::Type::B16 && type <= ptx::Type::S64 && ptx::bitsOf(type) >= 32;
  };
  return !instruction.types.empty() && std::ranges::all_of(instruction.types, isInteger) &&
         !instruction.operands.empty() && instruction.operands[0].kind == Kind::Register &&
         !instruction.has(Modifier::Hi) && !instruction.has(Modifier::Sat);
}

class Analysis {
 public:
  Analysis(const ptx::Module& module, const ptx::Function& function,
           const ptx::SharedLayout& shared)
      : module_(module),
        function_(function),
        shared_(shared),
        lowBits_(function.registers.size()),
        definitions_(function.registers.size()),
        sums_(function.registers.size()) {
    for (const Instruction& instruction : function.instructions) {
      written_.push_back(registersOf(instruction).written);
      for (const std::uint32_t index : written_.back()) ++definitions_[index];
    }
    while (refineLowBits()) continue;
  }

  std::vector<KnownAddress> run(const std::vector<BasicBlock>& blocks) {
    std::vector<KnownAddress> addresses(function_.instructions.size());
    for (const BasicBlock& block : blocks) {
      for (std::uint32_t i = block.begin; i < block.end; ++i) {
        const Instruction& instruction = function_.instructions[i];
        const Operand* address = addressOf(instruction);
        if (address != nullptr && !address->elements.empty()) addresses[i] = describe(*address);
        const auto sum = instruction.guard ? std::nullopt : computeSum(instruction);
        for (const std::uint32_t index : written_[i]) {
          sums_[index] = sum && sum->terms.size() <= kMostTerms ? *sum : newUnknown();
          if (definitions_[index] > 1) reassigned_.push_back(index);
        }
      }
      // The next block may be entered with another definition's value.
      for (const std::uint32_t index : reassigned_) sums_[index].reset();
      reassigned_.clear();
    }
    return addresses;
  }

 private:
  static constexpr std::size_t kMostTerms = 16;

  // The compiler places shared variables itself, so it knows their addresses.
  [[nodiscard]] std::optional<std::uint64_t> constantOf(const Operand& operand) const {
    if (operand.kind == Kind::Integer) return operand.value;
    if (operand.kind != Kind::ModuleVariable && operand.kind != Kind::LocalVariable) return {};
    const auto& variables =
        operand.kind == Kind::ModuleVariable ? module_.variables : function_.variables;
    const auto found = shared_.addresses.find(&variables[operand.index]);
    if (found == shared_.addresses.end()) return std::nullopt;
    return found->second + operand.value;
  }

  [[nodiscard]] LowBits lowBitsOf(const Operand& operand) const {
    if (const auto constant = constantOf(operand)) return LowBits::of(kTrackedBits, *constant);
    return operand.kind == Kind::Register ? lowBits_[operand.index].value_or(LowBits{}) : LowBits{};
  }

  [[nodiscard]] LowBits computeLowBits(const Instruction& instruction) const {
    if (!isPlainInteger(instruction)) return {};
    const auto at = [&](std::size_t i) { return lowBitsOf(instruction.operands[i]); };
    switch (instruction.opcode) {
      case Opcode::Mov:
      case Opcode::Cvt:
      case Opcode::Cvta: return at(1);
      case Opcode::Add: return at(1) + at(2);
      case Opcode::Sub: return at(1) + at(2) * LowBits::of(kTrackedBits, -1);
      case Opcode::Mul: return at(1) * at(2);
      case Opcode::Mad: return at(1) * at(2) + at(3);
      case Opcode::And: return at(1) & at(2);
      case Opcode::Or: return LowBits::of((at(1) + at(2)).count, at(1).value | at(2).value);
      case Opcode::Xor: return LowBits::of((at(1) + at(2)).count, at(1).value ^ at(2).value);
      case Opcode::Min:
      case Opcode::Max:
      case Opcode::Selp: return meet(at(1), at(2));
      case Opcode::Shl:
        if (at(2).count < kTrackedBits) return LowBits::of(at(1).zeros(), 0);
        return at(1) * LowBits::of(kTrackedBits, 1U << std::min<unsigned>(at(2).value, 31));
      default: return {};
    }
  }

  // Returns whether anything changed.
  bool refineLowBits() {
    bool changed = false;
    const auto isPending = [&](const Operand& operand) {
      return operand.kind == Kind::Register && !lowBits_[operand.index];
    };
    for (std::size_t i = 0; i < written_.size(); ++i) {
      const Instruction& instruction = function_.instructions[i];
      for (const std::uint32_t index : written_[i]) {
        // A definition waits for its inputs, or a loop's counter would start as unknown.
        const auto& operands = instruction.operands;
        if (std::any_of(operands.begin() + 1, operands.end(), isPending)) continue;
        const LowBits bits = computeLowBits(instruction);
        const LowBits met = meet(bits, lowBits_[index].value_or(bits));
        changed |= lowBits_[index] != met;
        lowBits_[index] = met;
      }
    }
    return changed;
  }

  Sum newUnknown() { return {.terms = {{++unknowns_, 1}}}; }

  Sum sumOf(const Operand& operand) {
    if (const auto constant = constantOf(operand)) return {.constant = *constant};
    if (operand.kind != Kind::Register) return newUnknown();
    if (!sums_[operand.index]) {
      sums_[operand.index] = newUnknown();
      reassigned_.push_back(operand.index);
    }
    return *sums_[operand.index];
  }

  std::optional<Sum> computeSum(const Instruction& instruction) {
    if (!isPlainInteger(instruction)) return std::nullopt;
    const auto at = [&](std::size_t i) { return sumOf(instruction.operands[i]); };
    switch (instruction.opcode) {
      case Opcode::Mov:
      case Opcode::Cvt:
      case Opcode::Cvta: return at(1);
      case Opcode::Add: return at(1).add(at(2));
      case Opcode::Sub: return at(1).add(at(2), -1);
      case Opcode::Mul: return multiply(at(1), at(2));
      case Opcode::Mad: {
        auto product = multiply(at(1), at(2));
        return product ? product->add(at(3)) : product;
      }
      case Opcode::Shl:
        if (!at(2).terms.empty() || at(2).constant >= 64) return std::nullopt;
        return Sum{}.add(at(1), std::uint64_t{1} << at(2).constant);
      case Opcode::Or: {
        // LLVM writes an addition as `or` when no bit is in both.
        const unsigned zeros = lowBitsOf(instruction.operands[1]).zeros();
        const bool disjoint = at(2).terms.empty() && at(2).constant >> zeros == 0;
        return disjoint ? std::optional(at(1).add(at(2))) : std::nullopt;
      }
      default: return std::nullopt;
    }
  }

  KnownAddress describe(const Operand& address) {
    const Sum sum = sumOf(address.elements[0]);
    const LowBits bits =
        lowBitsOf(address.elements[0]) + LowBits::of(kAlignmentBits, address.value);
    return {.base = bases_.emplace(sum.terms, bases_.size()).first->second,
            .offset = std::int64_t(sum.constant + address.value),
            .alignment = 1U << bits.count,
            .remainder = std::uint32_t(bits.value)};
  }

  const ptx::Module& module_;
  const ptx::Function& function_;
  const ptx::SharedLayout& shared_;
  std::vector<std::vector<std::uint32_t>> written_;  // By each instruction.
  std::vector<std::optional<LowBits>> lowBits_;      // These three are for each register.
  std::vector<unsigned> definitions_;
  std::vector<std::optional<Sum>> sums_;
  std::vector<std::uint32_t> reassigned_;
  std::uint64_t unknowns_ = 0;
  std::map<Sum::Terms, std::uint32_t> bases_;
};

}  // namespace

std::vector<KnownAddress> analyseAddresses(const ptx::Module& module, const ptx::Function& function,
                                           const std::vector<BasicBlock>& blocks,
                                           const ptx::SharedLayout& shared) {
  return Analysis(module, function, shared).run(blocks);
}

}  // namespace heddle::profile
