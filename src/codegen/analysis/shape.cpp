#include "codegen/analysis/shape.h"

namespace heddle::codegen {
namespace {

// More or shorter rows would cost more as scalars than one vector does.
constexpr unsigned kMaxRows = 8;
constexpr unsigned kMinRowLanes = 4;

unsigned trailingZeros(std::int64_t value) { return countr_zero(std::uint64_t(value)); }

// The bits in which the lanes of a row differ from its base, given neverCarries().
std::uint64_t laneBits(const Shape& shape) {
  const std::uint64_t span = std::uint64_t(shape.stride) * (shape.rowLanes - 1);
  return maskTrailingOnes<std::uint64_t>(bit_width(span)) &
         maskTrailingZeros<std::uint64_t>(trailingZeros(shape.stride));
}

// An operation on bits, between an affine value and a constant.
Shape bitsWithConstant(unsigned opcode, const Shape& x, std::uint64_t constant) {
  if (!x.neverCarries()) return {};
  const std::uint64_t lanes = laneBits(x);
  const unsigned window = bit_width(lanes);
  const unsigned rows = x.rowLanes;
  switch (opcode) {
    case Instruction::And: {
      const unsigned zeros = std::max(x.zeroBits, trailingZeros(std::int64_t(constant)));
      if ((constant & lanes) == lanes) return {rows, x.stride, zeros};
      return (constant & lanes) == 0 ? Shape{rows, 0, zeros} : Shape{};
    }
    case Instruction::Or:
      if ((constant & lanes) == lanes) return {rows, 0, 0};
      [[fallthrough]];
    case Instruction::Xor:
      if ((constant & lanes) != 0) return {};
      return {rows, x.stride, std::min(x.zeroBits, trailingZeros(std::int64_t(constant)))};
    case Instruction::LShr:
    case Instruction::AShr: {
      const unsigned zeros = x.zeroBits > constant ? x.zeroBits - constant : 0;
      if (constant >= window) return {rows, 0, zeros};
      return constant <= trailingZeros(x.stride) ? Shape{rows, x.stride >> constant, zeros}
                                                 : Shape{};
    }
    case Instruction::UDiv:
      return trailingZeros(std::int64_t(constant)) >= window ? Shape{rows, 0, 0} : Shape{};
    case Instruction::URem: {
      const unsigned zeros = std::min(x.zeroBits, trailingZeros(std::int64_t(constant)));
      return zeros >= window ? Shape{rows, x.stride, zeros} : Shape{};
    }
    default: return {};
  }
}

Shape withConstant(unsigned opcode, Shape x, const ConstantInt& constant, unsigned width) {
  const auto scaled = [&](std::uint64_t factor) {
    return Shape{x.rowLanes, std::int64_t(x.stride * factor),
                 x.zeroBits + trailingZeros(std::int64_t(factor))};
  };
  if (opcode == Instruction::Mul) return scaled(constant.getZExtValue());
  if (opcode == Instruction::Shl) return scaled(std::uint64_t{1} << (constant.getZExtValue() & 63));
  if (opcode == Instruction::Xor && constant.isMinusOne()) return {x.rowLanes, -x.stride, 0};
  // threadIdx.x % 16 is not affine over a warp, but is over each half of it.
  for (; x.rowLanes >= std::max(width / kMaxRows, kMinRowLanes); x = x.withRows(x.rowLanes / 2)) {
    const Shape result = bitsWithConstant(opcode, x, constant.getZExtValue());
    if (!result.isVarying()) return result;
  }
  return {};
}

// An exclusive or that leaves alone the bits in which a row's lanes differ.
Shape flipHighBits(Shape x, const Shape& flips) {
  if (!flips.isLevel()) return {};
  for (; x.rowLanes >= kMinRowLanes; x = x.withRows(x.rowLanes / 2)) {
    if (x.neverCarries() && unsigned(bit_width(laneBits(x))) <= flips.zeroBits) {
      return {x.rowLanes, x.stride, std::min(x.zeroBits, flips.zeroBits)};
    }
  }
  return {};
}

// `t < 64` is the same throughout a warp, because the bound falls between rows.
bool comparesByRow(const ICmpInst& compare, const Shape& x, const Shape& bound) {
  if (!x.neverCarries() || bound.stride != 0 || compare.isEquality()) return false;
  const unsigned window = bit_width(laneBits(x));
  if (window >= compare.getOperand(0)->getType()->getScalarSizeInBits()) return false;
  const auto predicate = compare.getPredicate();
  if (ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate)) return bound.zeroBits >= window;
  const auto* constant = dyn_cast<ConstantInt>(compare.getOperand(1));
  return constant != nullptr && constant->getValue().countr_one() >= window;
}

unsigned zeroBitsOfLevel(const Instruction& instruction, ArrayRef<Shape> x) {
  switch (instruction.getOpcode()) {
    case Instruction::Mul: return x[0].zeroBits + x[1].zeroBits;
    case Instruction::And: return std::max(x[0].zeroBits, x[1].zeroBits);
    case Instruction::Or:
    case Instruction::Xor: return std::min(x[0].zeroBits, x[1].zeroBits);
    case Instruction::Shl: {
      const auto* count = dyn_cast<ConstantInt>(instruction.getOperand(1));
      return x[0].zeroBits + (count != nullptr ? count->getLimitedValue(64) : 0);
    }
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt: return x[0].zeroBits;
    default: return 0;
  }
}

// All of `x` have rows of the same length.
Shape shapeOfRows(const Instruction& instruction, ArrayRef<Shape> x, unsigned width) {
  const unsigned rows = x[0].rowLanes;
  const unsigned opcode = instruction.getOpcode();
  if (isAddition(&instruction) || opcode == Instruction::Sub) {
    const auto second = std::uint64_t(x[1].stride);
    return {rows, std::int64_t(x[0].stride + (opcode == Instruction::Sub ? -second : second)),
            std::min(x[0].zeroBits, x[1].zeroBits)};
  }
  if (opcode == Instruction::Select) return x[1].meet(x[2]);
  if (opcode == Instruction::Freeze) return x[0];
  if (all_of(x, [](const Shape& each) { return each.stride == 0; })) {
    return {rows, 0, zeroBitsOfLevel(instruction, x)};
  }
  if (opcode == Instruction::Trunc) return x[0];
  if (opcode == Instruction::ZExt || opcode == Instruction::SExt) {
    const unsigned bits = instruction.getOperand(0)->getType()->getScalarSizeInBits();
    return x[0].neverCarries() && unsigned(bit_width(laneBits(x[0]))) < bits ? x[0] : Shape{};
  }
  if (const auto* compare = dyn_cast<ICmpInst>(&instruction)) {
    return comparesByRow(*compare, x[0], x[1]) ? Shape{rows} : Shape{};
  }
  if (!instruction.isBinaryOp()) return {};
  const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
  if (constant == nullptr && opcode == Instruction::Xor)
    return x[0].isLevel() ? flipHighBits(x[1], x[0]) : flipHighBits(x[0], x[1]);
  if (constant == nullptr || constant->getBitWidth() > 64) return {};
  // A shift right or a division would see the sign bit change within a row.
  if (x[0].neverCarries() && unsigned(bit_width(laneBits(x[0]))) >= constant->getBitWidth())
    return {};
  return withConstant(opcode, x[0], *constant, width);
}

}  // namespace

Shape Shape::withRows(unsigned lanes) const {
  if (lanes == rowLanes) return *this;
  return {lanes, stride, std::min(zeroBits, trailingZeros(stride) + Log2_32(lanes))};
}

Shape Shape::meet(const Shape& other) const {
  if (isVarying() || other.isVarying() || stride != other.stride) return {};
  const unsigned lanes = std::min(rowLanes, other.rowLanes);
  return {lanes, stride, std::min(withRows(lanes).zeroBits, other.withRows(lanes).zeroBits)};
}

bool Shape::neverCarries() const {
  return stride > 0 && stride < (std::int64_t{1} << 48) &&
         unsigned(bit_width(laneBits(*this))) <= zeroBits;
}

Shape shapeOfArithmetic(const Instruction& instruction, ArrayRef<Shape> operands, unsigned width) {
  unsigned rows = width;
  for (const Shape& operand : operands) rows = std::min(rows, operand.rowLanes);
  if (rows == 0) return {};
  if (operands.empty()) return {rows};
  SmallVector<Shape, 3> aligned;
  for (const Shape& operand : operands) aligned.push_back(operand.withRows(rows));

  Shape result = shapeOfRows(instruction, aligned, width);
  const unsigned bits = instruction.getType()->getScalarSizeInBits();
  if (result.stride != 0) {
    if (bits < 8 || bits > 64) return {};
    result.stride = SignExtend64(result.stride, bits);
  }
  result.zeroBits = std::min({result.zeroBits, bits, 64U});
  return result;
}

bool isAddition(const Value* value) {
  using namespace PatternMatch;
  return !value->getType()->isIntegerTy(1) && match(value, m_AddLike(m_Value(), m_Value()));
}

}  // namespace heddle::codegen
