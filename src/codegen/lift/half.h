// Small floats in the lifter. Each is widened to a float, computed with, and rounded back.
#pragma once

#include "codegen/lift/lifter.h"

namespace heddle::codegen {

// The two halves of a pair, lowest first, or else the value alone.
SmallVector<Value*, 2> unpack(Lifter& l, Value* value, ptx::Type type);
Value* pack(Lifter& l, ArrayRef<Value*> parts);

// `type` may be a pair's, but the value is one element.
Value* widenSmall(Lifter& l, Value* bits, ptx::Type type);
// Under the instruction's rounding mode, .relu and .satfinite. Takes a float or a double.
Value* narrowSmall(Lifter& l, Value* value, ptx::Type type);

// An input's elements, under the instruction's .ftz, and as floats if they are small ones.
SmallVector<Value*, 2> inputElements(Lifter& l, size_t operand, ptx::Type type);

// Gives `operation` the inputs as floats, element by element, and writes what it makes of them.
void mapFloats(Lifter& l, function_ref<Value*(ArrayRef<Value*>)> operation);

}  // namespace heddle::codegen
