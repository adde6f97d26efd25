// A product of matrices: the warp's registers go to memory, where the device multiplies them.
#include <bit>

#include "codegen/matrix_abi.h"
#include "codegen/vector/group.h"

namespace heddle::codegen {

Lanes emitMultiply(Group& g, const CallInst& call, ArrayRef<Lanes> operands) {
  const auto product = std::bit_cast<MatrixProduct>(constantArgument(call, 0));
  Type* vector = FixedVectorType::get(operands.back().type, g.width);
  const auto registerIn = [&](Value* array, unsigned index) {
    return g.CreateConstGEP1_32(vector, array, index);
  };
  const unsigned sums = 2 * product.rows * product.columns;
  SmallVector<Value*, 5> arguments = {g.getInt32(unsigned(Service::Multiply))};
  ArrayRef rest = operands.drop_front();
  Value* array = nullptr;
  for (const unsigned count :
       {1U * product.rows * product.depth, 1U * product.columns * product.depth, sums}) {
    array = g.scratch();
    for (const unsigned index : seq(count)) {
      g.storeUnaligned(g.vectorOf(rest[index]), registerIn(array, index));
    }
    rest = rest.drop_front(count);
    arguments.push_back(g.CreatePtrToInt(array, g.getInt64Ty()));
  }
  arguments.push_back(call.getArgOperand(0));
  g.callService(arguments);

  Lanes result{call.getType()};
  for (const unsigned index : seq(sums)) {
    result.parts.push_back(g.loadUnaligned(vector, registerIn(array, index)));
  }
  return result;
}

}  // namespace heddle::codegen
