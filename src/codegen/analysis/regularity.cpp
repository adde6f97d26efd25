#include "codegen/analysis/regularity.h"

#include "codegen/primitives.h"

namespace heddle::codegen {

bool mayBeContiguous(const Value* index, const Divergence& shapes) {
  constexpr size_t kMaxVisits = 48;
  SmallSetVector<const Value*, 16> reached;
  reached.insert(index);
  for (size_t i = 0; i < std::min(reached.size(), kMaxVisits); ++i) {
    if (!shapes.shapeOf(reached[i]).isVarying()) continue;
    const auto& value = *cast<Instruction>(reached[i]);
    const bool spreads =
        value.getOpcode() == Instruction::Mul && any_of(value.operands(), [&](const Value* factor) {
          return shapes.shapeOf(factor).stride != 0;
        });
    if (spreads || Access::is(&value) || value.getType()->isFloatingPointTy()) return false;
    for (const Value* operand : dataOperands(value)) reached.insert(operand);
  }
  return true;
}

}  // namespace heddle::codegen
