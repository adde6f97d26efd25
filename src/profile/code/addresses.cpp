// Two analyses of integer registers. The first finds their low bits, by meeting those of all the
// ways into a block until nothing changes: a counter that starts at 0 and grows by 4 ends in 00.
// The second writes each value as a sum of unknowns and a constant, so that tile[y * 16 + k] and
// tile[(y * 16 + k) | 1] are seen to be four bytes apart.
#include "profile/code/addresses.h"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <tuple>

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
      terms[unknown] += times * factor;
      if (terms[unknown] == 0) terms.erase(unknown);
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
           const std::vector<BasicBlock>& blocks, const ptx::SharedLayout& shared)
      : module_(module),
        function_(function),
        blocks_(blocks),
        shared_(shared),
        lowBits_(function.registers.size()),
        sums_(function.registers.size()),
        entries_(blocks.size()) {
    std::vector<unsigned> definitions(function.registers.size());
    for (const Instruction& instruction : function.instructions) {
      written_.push_back(registersOf(instruction).written);
      for (const std::uint32_t index : written_.back()) {
        if (++definitions[index] == 2) reassigned_.push_back(index);
      }
    }
  }

  std::vector<KnownAddress> run() {
    while (refineLowBits()) continue;
    std::vector<KnownAddress> addresses(function_.instructions.size());
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      enter(b);
      for (const std::uint32_t index : reassigned_) sums_[index].reset();
      for (std::uint32_t i = blocks_[b].begin; i < blocks_[b].end; ++i) {
        const Instruction& instruction = function_.instructions[i];
        const Operand* address = addressOf(instruction);
        if (address != nullptr && !address->elements.empty()) addresses[i] = describe(*address);
        const auto sum = instruction.guard ? std::nullopt : computeSum(instruction);
        step(i);
        for (const std::uint32_t index : written_[i]) {
          sums_[index] =
              sum && sum->terms.size() <= kMostTerms ? *sum : newUnknown(lowBits_[index]);
        }
      }
    }
    return addresses;
  }

 private:
  static constexpr std::size_t kMostTerms = 16;

  // The compiler places shared variables itself, and so knows their addresses.
  [[nodiscard]] std::optional<std::uint64_t> placeOf(const Operand& operand) const {
    if (operand.kind != Kind::ModuleVariable && operand.kind != Kind::LocalVariable) return {};
    const auto& variables =
        operand.kind == Kind::ModuleVariable ? module_.variables : function_.variables;
    const auto found = shared_.addresses.find(&variables[operand.index]);
    if (found == shared_.addresses.end()) return std::nullopt;
    return found->second + operand.value;
  }

  // Of a variable it uses only the alignment: nothing merges in one that starts at an odd word.
  [[nodiscard]] LowBits lowBitsOf(const Operand& operand) const {
    if (operand.kind == Kind::Integer) return LowBits::of(kTrackedBits, operand.value);
    if (const auto place = placeOf(operand)) return LowBits::of(std::countr_zero(*place), 0);
    return operand.kind == Kind::Register ? lowBits_[operand.index] : LowBits{};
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

  void enter(std::size_t block) {
    for (std::size_t i = 0; i < reassigned_.size(); ++i) {
      lowBits_[reassigned_[i]] = entries_[block] ? (*entries_[block])[i] : LowBits{};
    }
  }

  void step(std::uint32_t i) {
    const Instruction& instruction = function_.instructions[i];
    for (const std::uint32_t index : written_[i]) {
      const LowBits bits = computeLowBits(instruction);
      lowBits_[index] = instruction.guard ? meet(bits, lowBits_[index]) : bits;
    }
  }

  // Returns whether anything changed. What is known on entering a block can only shrink.
  bool refineLowBits() {
    bool changed = false;
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      if (b > 0 && !entries_[b]) continue;
      enter(b);
      for (std::uint32_t i = blocks_[b].begin; i < blocks_[b].end; ++i) step(i);
      for (const std::uint32_t next : blocks_[b].successors) {
        std::vector<LowBits> met;
        for (std::size_t i = 0; i < reassigned_.size(); ++i) {
          const LowBits bits = lowBits_[reassigned_[i]];
          met.push_back(entries_[next] ? meet(bits, (*entries_[next])[i]) : bits);
        }
        changed |= entries_[next] != met;
        entries_[next] = std::move(met);
      }
    }
    return changed;
  }

  Sum newUnknown(LowBits bits) {
    unknowns_.push_back(bits);
    return {.terms = {{unknowns_.size() - 1, 1}}};
  }

  Sum sumOf(const Operand& operand) {
    if (operand.kind == Kind::Integer) return {.constant = std::uint64_t(operand.value)};
    if (operand.kind == Kind::Register) {
      std::optional<Sum>& sum = sums_[operand.index];
      return sum ? *sum : *(sum = newUnknown(lowBitsOf(operand)));
    }
    const bool isAligned = placeOf(operand) && lowBitsOf(operand).count >= kAlignmentBits;
    return isAligned ? Sum{.constant = *placeOf(operand)} : newUnknown(lowBitsOf(operand));
  }

  // LLVM writes t / 4 * 4 as t & 1020, and t / 4 * 4 + 3 as t | 3. This gives the first from the
  // second: the unknown for a sum without its lowest bits, if there is one yet.
  std::optional<Sum>& roundedDown(const Sum& sum, unsigned bits) {
    return rounded_[{sum.terms, sum.constant, bits}];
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
      case Opcode::And: {
        if (!at(2).terms.empty()) return std::nullopt;
        const unsigned zeros = std::countr_zero(at(2).constant);
        return roundedDown(at(1), zeros) = newUnknown(computeLowBits(instruction));
      }
      case Opcode::Or: {
        // LLVM writes an addition as `or` when no bit is in both.
        if (!at(2).terms.empty()) return std::nullopt;
        const std::uint64_t bits = at(2).constant;
        if (bits >> lowBitsOf(instruction.operands[1]).zeros() == 0) return at(1).add(at(2));
        std::optional<Sum> rest = roundedDown(at(1), std::popcount(bits));
        return rest && std::has_single_bit(bits + 1) ? rest->add(at(2)) : std::optional<Sum>();
      }
      default: return std::nullopt;
    }
  }

  KnownAddress describe(const Operand& address) {
    const Sum sum = sumOf(address.elements[0]).add({.constant = std::uint64_t(address.value)});
    LowBits bits = LowBits::of(kAlignmentBits, sum.constant);
    for (const auto& [unknown, times] : sum.terms) {
      bits = bits + unknowns_[unknown] * LowBits::of(kTrackedBits, times);
    }
    return {.base = bases_.emplace(sum.terms, bases_.size()).first->second,
            .offset = std::int64_t(sum.constant),
            .alignment = 1U << bits.count,
            .remainder = std::uint32_t(bits.value)};
  }

  const ptx::Module& module_;
  const ptx::Function& function_;
  const std::vector<BasicBlock>& blocks_;
  const ptx::SharedLayout& shared_;
  std::vector<std::vector<std::uint32_t>> written_;  // By each instruction.
  std::vector<LowBits> lowBits_;                     // These two are for each register.
  std::vector<std::optional<Sum>> sums_;
  // The registers with several definitions, and their low bits at the start of each block.
  std::vector<std::uint32_t> reassigned_;
  std::vector<std::optional<std::vector<LowBits>>> entries_;
  std::vector<LowBits> unknowns_;
  std::map<std::tuple<Sum::Terms, std::uint64_t, unsigned>, std::optional<Sum>> rounded_;
  std::map<Sum::Terms, std::uint32_t> bases_;
};

}  // namespace

std::vector<KnownAddress> analyseAddresses(const ptx::Module& module, const ptx::Function& function,
                                           const std::vector<BasicBlock>& blocks,
                                           const ptx::SharedLayout& shared) {
  return Analysis(module, function, blocks, shared).run();
}

}  // namespace heddle::profile
