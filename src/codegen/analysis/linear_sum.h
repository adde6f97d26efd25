// An integer seen as a sum of multiples of other values, in wrapping arithmetic.
#pragma once

#include "codegen/ir.h"

namespace heddle::codegen {

struct LinearSum {
  SmallMapVector<Value*, std::uint64_t, 4> terms;
  std::uint64_t constant = 0;

  // Takes apart the additions, subtractions and multiplications by constants for which `opens` is
  // true. `equivalent` may name another value to take a term's place.
  static LinearSum of(Value* value, function_ref<bool(Value*)> opens,
                      function_ref<Value*(Value*)> equivalent = {});

  // The terms, converted to `type` and added up, without the constant.
  Value* emitTerms(IRBuilderBase& builder, Type* type) const;
};

}  // namespace heddle::codegen
