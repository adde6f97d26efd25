// Loads, stores, atomics, fences and conversions between state spaces.
#include "codegen/lift/lifter.h"

namespace heddle::codegen {
namespace {

using ptx::Space;

constexpr std::uint64_t kSharedWindowBytes = 256 << 10;

// A device function's parameters lie in its frame whenever they have an address.
Space spaceOf(Lifter& l) {
  const Space space = l.instruction().space;
  return space == Space::Param && !l.source.isKernel ? Space::Local : space;
}

// The generic address of address 0 in a space.
Value* originOf(Lifter& l, Space space) {
  switch (space) {
    case Space::Shared: return l.context64(offsetof(BlockContext, shared));
    case Space::Const: return l.context64(offsetof(BlockContext, constants));
    case Space::Param: return l.context64(offsetof(BlockContext, params));
    case Space::Local:
      return l.CreateAdd(
          l.CreateZExt(createPrimitive(l, Primitive::LocalBase, l.getInt32Ty()), l.getInt64Ty()),
          l.context64(offsetof(BlockContext, local)));
    default: return l.getInt64(0);
  }
}

Space spaceOfVariable(Lifter& l, const ptx::Operand& operand) {
  if (operand.kind == OperandKind::LocalVariable) return l.source.variables[operand.index].space;
  if (operand.kind != OperandKind::ModuleVariable) return Space::Generic;
  return l.shared.source.variables[operand.index].space;
}

bool isOrdered(const Lifter& l) {
  return l.has(Modifier::Volatile) || l.has(Modifier::Relaxed) || l.has(Modifier::Acquire) ||
         l.has(Modifier::Release) || l.has(Modifier::Cv) || l.has(Modifier::Cg);
}

// The first of the instruction's scalars, checked for alignment as a GPU checks it.
Access accessAt(Lifter& l, const ptx::Operand& address) {
  Access access{
      .space = spaceOf(l), .ordered = isOrdered(l), .inVector = l.instruction().vectorLength > 1};
  if (access.space == Space::Generic) access.space = spaceOfVariable(l, address.elements[0]);
  Value* base = l.read(address.elements[0], access.isWide() ? ptx::Type::B64 : ptx::Type::B32);
  access.base = l.CreateAdd(base, Lifter::like(base, address.value));
  const unsigned bytes = ptx::bitsOf(l.type()) / 8 * l.instruction().vectorLength;
  if (bytes > 1 && l.instruction().space != Space::Param) {
    createPrimitive(l, Primitive::RequireAligned, l.getVoidTy(), {access.base, l.getInt32(bytes)});
  }
  if (access.isWide() && l.shared.request.translateAddresses) {
    access.base = createService(l, Service::Translate, {access.base});
  }
  return access;
}

ArrayRef<ptx::Operand> scalarsOf(Lifter& l, const ptx::Operand& data) {
  const auto scalars = data.kind == OperandKind::Vector ? ArrayRef(data.elements) : ArrayRef(data);
  if (scalars.size() != l.instruction().vectorLength) l.fail("the vector has the wrong length");
  return scalars;
}

// The byte offset of one scalar in a named parameter.
std::int64_t offsetInParameter(Lifter& l, const ptx::Operand& address, size_t scalar) {
  const std::int64_t bytes = ptx::bitsOf(l.type()) / 8;
  const ptx::Variable& variable = l.source.variables[address.elements[0].index];
  const std::int64_t offset = address.value + std::int64_t(scalar) * bytes;
  if (address.value < 0 || std::uint64_t(offset + bytes) > alignTo(variable.bytes, 4)) {
    l.fail("this access lies outside the parameter '" + variable.name + "'");
  }
  return offset;
}

AtomicOp atomicOpOf(const Lifter& l) {
  using enum AtomicOp;
  const auto op = l.choose<AtomicOp>({{Modifier::Add, l.isFloat() ? FloatAdd : Add},
                                      {Modifier::And, And},
                                      {Modifier::Or, Or},
                                      {Modifier::Xor, Xor},
                                      {Modifier::Min, l.isSigned() ? SignedMin : UnsignedMin},
                                      {Modifier::Max, l.isSigned() ? SignedMax : UnsignedMax},
                                      {Modifier::Inc, Increment},
                                      {Modifier::Dec, Decrement},
                                      {Modifier::Exch, Exchange},
                                      {Modifier::Cas, CompareExchange}});
  if (l.isFloat() && op != FloatAdd) l.fail("the only floating-point atomic is add");
  return op;
}

}  // namespace

void lowerLoad(Lifter& l) {
  const ptx::Operand& address = l.operand(1);
  const ptx::Operand& name = address.elements[0];
  const bool isNamedParameter = spaceOfVariable(l, name) == Space::Param;
  AllocaInst* storage = l.parameterStorage(name);
  const bool isKernelParameter = isNamedParameter && l.source.isKernel && storage == nullptr;
  const Access first = storage != nullptr || isKernelParameter ? Access{} : accessAt(l, address);
  Type* type = l.getIntNTy(ptx::bitsOf(l.type()));

  for (auto [index, result] : enumerate(scalarsOf(l, l.operand(0)))) {
    Value* value = nullptr;
    if (storage != nullptr) {
      Value* place = l.CreatePtrAdd(storage, l.getInt64(offsetInParameter(l, address, index)));
      value = l.CreateAlignedLoad(type, place, Align(1));
    } else if (isKernelParameter) {
      const auto offset =
          l.source.variables[name.index].offset + offsetInParameter(l, address, index);
      value = createPrimitive(l, Primitive::Param, type, {l.getInt32(offset)});
    } else {
      Access access = first;
      access.base =
          l.CreateAdd(first.base, Lifter::like(first.base, index * type->getIntegerBitWidth() / 8));
      value = access.create(l, Primitive::Load, type);
    }
    l.write(result, value, l.isSigned());
  }
}

void lowerStore(Lifter& l) {
  const ptx::Operand& address = l.operand(0);
  AllocaInst* storage = l.parameterStorage(address.elements[0]);
  const Access first = storage != nullptr ? Access{} : accessAt(l, address);
  if (first.space == Space::Const || first.space == Space::Param) l.fail("this space is read-only");

  for (auto [index, data] : enumerate(scalarsOf(l, l.operand(1)))) {
    Value* value = l.toBits(l.read(data, l.type()));
    if (storage != nullptr) {
      Value* place = l.CreatePtrAdd(storage, l.getInt64(offsetInParameter(l, address, index)));
      l.CreateAlignedStore(value, place, Align(1));
      continue;
    }
    Access access = first;
    access.base =
        l.CreateAdd(first.base, Lifter::like(first.base, index * ptx::bitsOf(l.type()) / 8));
    access.values = {value};
    access.create(l, Primitive::Store, l.getVoidTy());
  }
}

void lowerAtomic(Lifter& l) {
  const size_t address = l.is(Opcode::Atom) ? 1 : 0;
  Access access = accessAt(l, l.operand(address));
  if (!access.isWide() && access.space != Space::Shared) l.fail("this space has no atomics");
  access.op = atomicOpOf(l);
  access.values = {l.input(address + 1)};
  if (access.op == AtomicOp::CompareExchange) access.values.push_back(l.input(address + 2));
  Value* old = access.create(l, Primitive::Atomic, l.typeOf(l.type()));
  if (l.is(Opcode::Atom)) l.output(old);
}

void lowerConvertAddress(Lifter& l) {
  Value* address = l.input(1, ptx::Type::B64);
  Value* origin = originOf(l, spaceOf(l));
  l.output(l.has(Modifier::To) ? l.CreateSub(address, origin) : l.CreateAdd(address, origin));
}

void lowerSpaceTest(Lifter& l) {
  Value* address = l.input(1, ptx::Type::B64);
  const auto within = [&](Space space) {
    Value* bytes = l.getInt64(kSharedWindowBytes);
    if (space == Space::Const) bytes = l.getInt64(l.shared.source.constantBytes);
    if (space == Space::Param) bytes = l.getInt64(l.shared.resources.functions[0]->parameterBytes);
    if (space == Space::Local) {
      bytes = l.CreateZExt(l.context32(offsetof(BlockContext, threadLocalBytes)), l.getInt64Ty());
    }
    return l.CreateICmpULT(l.CreateSub(address, originOf(l, space)), bytes);
  };
  if (l.instruction().space != Space::Global) return l.output(within(l.instruction().space));
  l.output(
      l.CreateNot(l.CreateOr({within(Space::Shared), within(Space::Local), within(Space::Const)})));
}

void lowerHint(Lifter& /*l*/) {}

// A block never leaves its worker, so a fence for its own threads only has to hold LLVM back.
void lowerFence(Lifter& l) {
  createPrimitive(l, Primitive::Fence, l.getVoidTy(), {l.getInt1(!l.has(Modifier::Cta))});
}

}  // namespace heddle::codegen
