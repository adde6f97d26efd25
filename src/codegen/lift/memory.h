// Addresses and accesses, for every lowering that touches memory.
#pragma once

#include "codegen/lift/lifter.h"

namespace heddle::codegen {

// An [address] in `space`, which must be a multiple of `alignment` as on a GPU.
Access accessAt(Lifter& l, const ptx::Operand& address, ptx::Space space, unsigned alignment);
// The same for what always lies in shared memory, though its address may be generic.
Access sharedAccessAt(Lifter& l, const ptx::Operand& address, unsigned alignment);
// `bytes` further on. It is signed, and may be of any width.
Access after(Lifter& l, Access access, Value* bytes);
inline Access after(Lifter& l, const Access& access, std::int64_t bytes) {
  return after(l, access, l.getInt64(bytes));
}

void store(Lifter& l, Access access, Value* value);
// The instruction's atomic operation on one element. Returns the old value.
Value* applyAtomic(Lifter& l, Access access, ArrayRef<Value*> values);

}  // namespace heddle::codegen
