// Rates are from the table of arithmetic throughput in the CUDA Programming Guide. A fraction of a
// slot stands for an instruction that is often folded into its neighbour, as a shift is into the
// addition that follows it.
#include "profile/code/costs.h"

#include <algorithm>

#include "profile/code/flow.h"

namespace heddle::profile {
namespace {

using ptx::Instruction;
using ptx::Modifier;
using ptx::Opcode;
using ptx::Space;
using ptx::Type;

constexpr Cost kFree = {.slots = 0, .latency = 0};
constexpr Cost kFolded = {.slots = 0.5, .integerSlots = 0.25, .latency = 2};
constexpr Cost kInteger = {.integerSlots = 1};
// Additions and products can go to the floating-point unit as well.
constexpr Cost kEitherUnit = {.integerSlots = 0.5, .singleSlots = 0.5};
constexpr Cost kSpecial = {.specialSlots = 1, .latency = 18};
constexpr Cost kShared = {.latency = 26};
constexpr Cost kCrossLane = {.l1Cycles = 1, .latency = 26};
// Lanes that may part need instructions that bring them together again.
constexpr Cost kBranch = {.slots = 1.5, .latency = 12};
constexpr Cost kTexture = {.l1Cycles = 8, .latency = 60};  // Four lanes in a cycle.

// No GPU divides in one step: it refines a reciprocal.
constexpr Cost kIntegerDivision = {
    .slots = 18, .integerSlots = 9, .specialSlots = 3, .latency = 110};
constexpr Cost kLongDivision = {.slots = 40, .integerSlots = 20, .specialSlots = 3, .latency = 200};
constexpr Cost kSingleDivision = {
    .slots = 10, .singleSlots = 5, .specialSlots = 1, .latency = 60, .flops = 1};
constexpr Cost kDoubleDivision = {.slots = 16,
                                  .doubleSlots = 8,
                                  .specialSlots = 1,
                                  .latency = 120,
                                  .flops = 1,
                                  .precision = DoubleFlops};

Cost arithmetic(Type type, double flops) {
  if (type == Type::F64) {
    return {.doubleSlots = 1, .latency = 8, .flops = flops, .precision = DoubleFlops};
  }
  if (type == Type::F32) return {.singleSlots = 1, .flops = flops};
  return {.singleSlots = 1, .flops = flops * (ptx::isPacked(type) ? 2 : 1), .precision = HalfFlops};
}

Cost division(const Instruction& instruction, Type type) {
  if (!ptx::isFloat(type)) return ptx::bitsOf(type) == 64 ? kLongDivision : kIntegerDivision;
  if (type == Type::F64) return kDoubleDivision;
  if (!instruction.has(Modifier::Approx) && !instruction.has(Modifier::Full)) {
    return kSingleDivision;
  }
  return {.slots = 2, .singleSlots = 1, .specialSlots = 1, .latency = 24, .flops = 1};
}

Cost conversion(Type to, Type from) {
  if (to == Type::F64 || from == Type::F64)
    return {.doubleSlots = 1, .specialSlots = 1, .latency = 18};
  if (ptx::isSmallFloat(to) || ptx::isSmallFloat(from)) return kEitherUnit;
  return ptx::isFloat(to) || ptx::isFloat(from) ? kSpecial : kFolded;
}

Cost matrixProduct(const Instruction& instruction) {
  constexpr double kProductsPerSlot = 16 * 8 * 16;
  const auto [m, n, k] = instruction.shape;
  // In this form each quarter of the warp multiplies matrices of its own.
  const bool inQuarters = m == 8 && k == 4 && instruction.types[0] != Type::F64;
  const double products = 1.0 * m * n * k * (inQuarters ? 4 : 1);
  return {.slots = std::max(products / kProductsPerSlot, 1.0),
          .latency = 32,
          .flops = 2 * products / kLanes,
          .precision = TensorFlops};
}

// Parameters, and constants at a fixed address, are operands of whatever uses them.
Cost access(const Instruction& instruction, const ptx::Operand& address) {
  const bool fixed =
      address.elements.empty() || address.elements[0].kind != ptx::Operand::Kind::Register;
  if (instruction.space == Space::Param) return kFree;
  if (instruction.space == Space::Const) return fixed ? kFree : kShared;
  return instruction.space == Space::Shared ? kShared : Cost{};
}

}  // namespace

Cost costOf(const Instruction& instruction) {
  if (readsTexture(instruction)) return kTexture;
  if (const ptx::Operand* address = addressOf(instruction)) return access(instruction, *address);
  if (instruction.shape.k != 0) return matrixProduct(instruction);
  const Type type = instruction.types.empty() ? Type::B32 : instruction.types[0];
  const bool real = ptx::isFloat(type) || ptx::isSmallFloat(type);
  const bool wide = ptx::bitsOf(type) == 64 || instruction.has(Modifier::Wide);
  switch (instruction.opcode) {
    case Opcode::Mov:
      return instruction.operands[1].kind == ptx::Operand::Kind::Special ? Cost{} : kFree;
    case Opcode::Cvta: return kFree;
    case Opcode::Add:
    case Opcode::Sub:
    case Opcode::HalfAdd:
    case Opcode::HalfSub: return real ? arithmetic(type, 1) : kEitherUnit;
    case Opcode::Mul:
    case Opcode::HalfMul: return real ? arithmetic(type, 1) : wide ? kFolded : kEitherUnit;
    case Opcode::Mad:
    case Opcode::Fma:
    case Opcode::HalfFma: return real ? arithmetic(type, 2) : kEitherUnit;
    case Opcode::Abs:
    case Opcode::Neg:
    case Opcode::HalfAbs:
    case Opcode::HalfNeg: return real ? kFree : kFolded;
    case Opcode::Shl:
    case Opcode::Not: return kFolded;
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor: return type == Type::Pred ? kFree : kInteger;
    case Opcode::Div:
    case Opcode::Rem:
    case Opcode::Rcp:
    case Opcode::Sqrt: return division(instruction, type);
    case Opcode::Rsqrt:
    case Opcode::Sin:
    case Opcode::Cos:
    case Opcode::Lg2:
    case Opcode::Ex2:
    case Opcode::Tanh:
      return type == Type::F64 ? kDoubleDivision
                               : Cost{.specialSlots = 1, .latency = 18, .flops = 1};
    case Opcode::Popc:
    case Opcode::Clz:
    case Opcode::Bfind:
    case Opcode::Brev: return kSpecial;
    case Opcode::Cvt: return conversion(type, instruction.types[1]);
    case Opcode::Setp:
    case Opcode::Min:
    case Opcode::Max: return type == Type::F64 ? arithmetic(type, 0) : kInteger;
    case Opcode::Shfl:
    case Opcode::Match:
    case Opcode::Redux: return kCrossLane;
    case Opcode::Bar:
    case Opcode::Barrier: return isBlockBarrier(instruction) ? kCrossLane : Cost{};
    case Opcode::Bra:
    case Opcode::Brx:
    case Opcode::Call:
    case Opcode::Ret:
    case Opcode::Exit: return kBranch;
    default: return kInteger;
  }
}

bool waitsForMemory(const Instruction& instruction) {
  const Space space = instruction.space;
  return (addressOf(instruction) != nullptr || readsTexture(instruction)) &&
         (space == Space::Global || space == Space::Generic || space == Space::Local);
}

bool readsTexture(const Instruction& instruction) {
  return instruction.opcode >= Opcode::Tex && instruction.opcode <= Opcode::Tld4A;
}

bool isBlockBarrier(const Instruction& instruction) {
  return (instruction.opcode == Opcode::Bar || instruction.opcode == Opcode::Barrier) &&
         !instruction.has(Modifier::Warp);
}

}  // namespace heddle::profile
