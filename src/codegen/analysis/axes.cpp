#include "codegen/analysis/axes.h"

#include <cmath>

#include "codegen/analysis/flow.h"
#include "codegen/analysis/shape.h"
#include "codegen/primitives.h"

namespace heddle::codegen {
namespace {

constexpr double kFar = 1e9;
constexpr unsigned kMinAxisThreads = 8;

// Roughly how much a value changes from one thread to the next along an axis.
double slopeOf(const Instruction& value, unsigned axis,
               const DenseMap<const Value*, double>& slopes) {
  using namespace PatternMatch;
  if (primitiveOf(&value) == Primitive::ThreadIndex)
    return constantArgument(cast<CallInst>(value), 0) == axis ? 1 : 0;
  double steepest = 0;
  for (const Value* operand : value.operand_values())
    steepest = std::max(steepest, slopes.lookup(operand));
  const APInt* constant = nullptr;
  if (match(&value, m_Mul(m_Value(), m_APInt(constant))))
    return steepest * std::abs(constant->signedRoundToDouble());
  if (match(&value, m_Shl(m_Value(), m_APInt(constant))))
    return std::ldexp(steepest, int(constant->getLimitedValue(32)));
  const bool keepsPace = isAddition(&value) || value.getOpcode() == Instruction::Sub ||
                         isa<CastInst, PHINode, SelectInst, MinMaxIntrinsic, ICmpInst>(value);
  return keepsPace || steepest == 0 ? steepest : kFar;
}

double costAlong(const Flow& flow, unsigned axis) {
  DenseMap<const Value*, double> slopes;
  double cost = 0;
  for (const BasicBlock* block : flow.blocks) {
    const double runs = std::pow(16, flow.loops.getLoopDepth(block));
    for (const Instruction& value : *block) {
      slopes[&value] = std::min(slopeOf(value, axis, slopes), kFar);
      if (!Access::is(&value)) continue;
      const double elements = slopes.lookup(value.getOperand(Access::kBaseOperand)) * 8 /
                              accessedType(cast<CallInst>(value))->getScalarSizeInBits();
      cost += runs * std::clamp(elements, 1.0, 8.0);
    }
  }
  return cost;
}

}  // namespace

unsigned chooseLaneAxis(Function& kernel, const std::array<std::uint32_t, 3>& blockDim) {
  if (std::max(blockDim[1], blockDim[2]) < kMinAxisThreads) return 0;
  const Flow flow(kernel);
  unsigned best = 0;
  double toBeat = costAlong(flow, 0) / 1.5;
  for (const unsigned axis : {1, 2}) {
    const double cost = blockDim[axis] >= kMinAxisThreads ? costAlong(flow, axis) : toBeat;
    if (cost < toBeat) std::tie(best, toBeat) = std::pair(axis, cost);
  }
  return best;
}

}  // namespace heddle::codegen
