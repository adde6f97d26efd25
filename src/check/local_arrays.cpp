// A function's local arrays share one frame, with nothing between them, so an address can't tell
// which of them its pointer came from. But in faithful PTX every such pointer starts from the frame
// and the array's own offset, and is then only moved or added to:
//
//   add.u64 %rd16, %SP, 48;          // The array that was announced at 48.
//   add.s64 %rd17, %rd16, %rd15;
//   ld.b32  %r13, [%rd17];
#include <algorithm>
#include <optional>
#include <utility>

#include "check/kernel_facts.h"

namespace heddle::check {
namespace {

using ptx::Opcode;
using OperandKind = ptx::Operand::Kind;

// A register's source is an offset in the frame, or one of these.
using Source = std::int64_t;
constexpr Source kNotSeenYet = -1;
constexpr Source kNumber = -2;
constexpr Source kFrame = -3;
constexpr Source kAnything = -4;

Source merge(Source a, Source b) {
  if (a == kNotSeenYet || a == b) return b;
  return b == kNotSeenYet ? a : kAnything;
}

class SourceFinder {
 public:
  explicit SourceFinder(const ptx::Function& function)
      : function_(function), sources_(function.registers.size(), kNotSeenYet) {}

  std::vector<Source> run() && {
    for (bool changed = true; changed;) {
      changed = false;
      for (const ptx::Instruction& each : function_.instructions) {
        if (!each.operands.empty()) changed |= define(each.operands[0], resultOf(each));
      }
    }
    return std::move(sources_);
  }

 private:
  bool define(const ptx::Operand& result, Source source) {
    bool changed = false;
    if (result.kind == OperandKind::Vector || result.kind == OperandKind::Pair) {
      for (const ptx::Operand& part : result.elements) changed |= define(part, kNumber);
    } else if (result.kind == OperandKind::Register) {
      const Source merged = merge(sources_[result.index], source);
      changed = merged != std::exchange(sources_[result.index], merged);
    }
    return changed;
  }

  [[nodiscard]] Source sourceOf(const ptx::Operand& operand) const {
    if (operand.kind == OperandKind::Register) return sources_[operand.index];
    const bool isFrame = operand.kind == OperandKind::LocalVariable &&
                         function_.variables[operand.index].name.starts_with("__local_depot");
    return isFrame ? kFrame : kNumber;
  }

  [[nodiscard]] Source resultOf(const ptx::Instruction& each) const {
    const auto input = [&](std::size_t index) { return sourceOf(each.operands[index]); };
    switch (each.opcode) {
      case Opcode::Mov:
      case Opcode::Cvta: return input(1);
      case Opcode::Selp: return merge(input(1), input(2));
      case Opcode::Add:
      case Opcode::Or: break;
      default: return kNumber;
    }
    if (input(1) == kNotSeenYet || input(2) == kNotSeenYet) return kNotSeenYet;
    if (input(1) == kFrame && each.operands[2].kind == OperandKind::Integer)
      return each.operands[2].value;
    if (input(1) != kNumber && input(2) != kNumber) return kAnything;
    const Source pointer = input(1) != kNumber ? input(1) : input(2);
    return pointer == kFrame ? kAnything : pointer;
  }

  const ptx::Function& function_;
  std::vector<Source> sources_;
};

}  // namespace

std::vector<std::int32_t> findLocalArrays(const ptx::Function& kernel,
                                          std::vector<LocalArray>& arrays) {
  std::vector<std::int32_t> found(kernel.registers.size(), SiteFacts::kNoArray);
  if (kernel.localArrays.empty()) return found;
  const std::vector<Source> sources = SourceFinder(kernel).run();
  std::map<Source, std::int32_t> byOffset;
  for (const ptx::LocalArray& announced : kernel.localArrays) {
    const Source offset = sources[announced.address];
    if (offset < 0 || !byOffset.emplace(offset, arrays.size()).second) continue;
    arrays.push_back({announced.name, std::uint32_t(offset), announced.bytes});
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (const auto array = byOffset.find(sources[i]); array != byOffset.end())
      found[i] = array->second;
  }
  return found;
}

}  // namespace heddle::check
