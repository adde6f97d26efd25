// A bounds test such as `i < n` holds in all lanes or in none, except in the one group that meets
// the bound. Looking at the ends of each row tells which, and spares the vector comparison.
#include "codegen/vector/group.h"

namespace heddle::codegen {
namespace {

using namespace PatternMatch;

// A null test is one that never holds.
struct Tests {
  Value* all = nullptr;
  Value* none = nullptr;

  [[nodiscard]] Tests negated() const { return {none, all}; }
};

Value* both(Group& g, Value* a, Value* b) {
  if (a == nullptr || b == nullptr) return nullptr;
  return a == b ? a : g.CreateAnd(a, b);
}

Value* either(Group& g, Value* a, Value* b) {
  if (a == nullptr || b == nullptr) return a != nullptr ? a : b;
  return g.CreateOr(a, b);
}

Tests inEveryRow(Group& g, unsigned rowLanes, function_ref<Tests(unsigned lane)> inRow) {
  Tests tests = inRow(0);
  for (unsigned lane = rowLanes; lane < g.width; lane += rowLanes) {
    const Tests row = inRow(lane);
    tests = {both(g, tests.all, row.all), both(g, tests.none, row.none)};
  }
  return tests;
}

Tests testsOf(Group& g, const Lanes& predicate) {
  if (predicate.shape.isVarying()) return {predicate.surelyAll, predicate.surelyNone};
  return inEveryRow(g, predicate.shape.rowLanes, [&](unsigned lane) {
    Value* holds = g.laneOf(predicate, lane);
    return Tests{holds, g.CreateNot(holds)};
  });
}

Tests compareRows(Group& g, CmpInst::Predicate predicate, const Lanes& x, const Lanes& bound) {
  if (x.shape.isVarying() || !bound.shape.isLevel()) return {};
  const unsigned rowLanes = std::min(x.shape.rowLanes, bound.shape.rowLanes);
  const std::uint64_t stride = AbsoluteValue(x.shape.stride);
  const unsigned bits = x.type->getIntegerBitWidth();
  if (rowLanes < g.chunkLanes || bit_width(stride) + Log2_32(rowLanes) >= bits) return {};

  return inEveryRow(g, rowLanes, [&](unsigned lane) {
    Value* low = g.laneOf(x, lane);
    Value* high = g.laneOf(x, lane + rowLanes - 1);
    if (x.shape.stride < 0) std::swap(low, high);
    Value* limit = g.laneOf(bound, lane);
    if (ICmpInst::isEquality(predicate)) {
      Value* span = ConstantInt::get(x.type, stride * (rowLanes - 1));
      const Tests equal{.none = g.CreateICmpUGT(g.CreateSub(limit, low), span)};
      return predicate == CmpInst::ICMP_EQ ? equal : equal.negated();
    }
    const bool below = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
    Tests tests{g.CreateICmp(predicate, below ? high : low, limit),
                g.CreateICmp(CmpInst::getInversePredicate(predicate), below ? low : high, limit)};
    if (x.shape.neverCarries()) return tests;
    Value* noWrap =
        CmpInst::isSigned(predicate) ? g.CreateICmpSLE(low, high) : g.CreateICmpULE(low, high);
    return Tests{both(g, tests.all, noWrap), both(g, tests.none, noWrap)};
  });
}

Tests derive(Group& g, const Instruction& instruction, ArrayRef<Lanes> x) {
  if (const auto* compare = dyn_cast<ICmpInst>(&instruction)) {
    return x[0].shape.isLevel() ? compareRows(g, compare->getSwappedPredicate(), x[1], x[0])
                                : compareRows(g, compare->getPredicate(), x[0], x[1]);
  }
  if (match(&instruction, m_Xor(m_Value(), m_One()))) return testsOf(g, x[0]).negated();
  if (isa<FreezeInst>(instruction)) return testsOf(g, x[0]);
  const bool isAnd = match(&instruction, m_LogicalAnd());
  if (!isAnd && !match(&instruction, m_LogicalOr())) return {};
  const Tests a = testsOf(g, x[0]);
  const Tests b = testsOf(g, isAnd ? x[1] : x.back());
  if (isAnd) return {both(g, a.all, b.all), either(g, a.none, b.none)};
  return {either(g, a.all, b.all), both(g, a.none, b.none)};
}

}  // namespace

void addShortcuts(Group& g, const Instruction& predicate, ArrayRef<Lanes> operands, Lanes& result) {
  if (!result.shape.isVarying() || isa<Constant>(result.parts[0])) return;
  const Tests tests = derive(g, predicate, operands);
  result.surelyAll = tests.all;
  result.surelyNone = tests.none;
}

}  // namespace heddle::codegen
