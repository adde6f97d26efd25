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

double runsOf(const Flow& flow, const BasicBlock* block) {
  return std::pow(16, flow.loops.getLoopDepth(block));
}

// For each access, how many elements apart neighbouring threads are.
MapVector<const Instruction*, double> spacingsAlong(const Flow& flow, unsigned axis) {
  DenseMap<const Value*, double> slopes;
  MapVector<const Instruction*, double> spacings;
  for (const BasicBlock* block : flow.blocks) {
    for (const Instruction& value : *block) {
      slopes[&value] = std::min(slopeOf(value, axis, slopes), kFar);
      if (!Access::is(&value)) continue;
      spacings[&value] = slopes.lookup(value.getOperand(Access::kBaseOperand)) * 8 /
                         accessedType(cast<CallInst>(value))->getScalarSizeInBits();
    }
  }
  return spacings;
}

double costAlong(const Flow& flow, unsigned axis) {
  double cost = 0;
  for (const auto& [access, spacing] : spacingsAlong(flow, axis)) {
    cost += runsOf(flow, access->getParent()) * std::clamp(spacing, 1.0, 8.0);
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

double gainFromRows(Function& kernel, unsigned laneAxis) {
  constexpr double kGatherInstructions = 30;
  const Flow flow(kernel);
  const auto across = spacingsAlong(flow, laneAxis == 0 ? 1 : 0);
  double saved = 0;
  for (const auto& [access, spacing] : spacingsAlong(flow, laneAxis)) {
    const bool isUniform = spacing == 0 && across.lookup(access) == 0;
    if (spacing <= 4 && !isUniform)
      saved += runsOf(flow, access->getParent()) * kGatherInstructions;
  }
  double instructions = 0;
  for (const BasicBlock* block : flow.blocks)
    instructions += runsOf(flow, block) * double(block->size());
  return saved / instructions;
}

}  // namespace heddle::codegen
