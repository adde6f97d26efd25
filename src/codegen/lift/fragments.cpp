// Moves fragments between registers and memory: ldmatrix, stmatrix, movmatrix, wmma.load and
// wmma.store. Each lane makes ordinary accesses to its own elements.
#include "codegen/lift/fragments.h"

#include "codegen/lift/half.h"
#include "codegen/lift/memory.h"

namespace heddle::codegen {
namespace {

using Role = Fragment::Role;

Value* scaled(Lifter& l, Value* value, unsigned factor, unsigned addend = 0) {
  return l.CreateAdd(l.CreateMul(value, Lifter::like(value, factor)), Lifter::like(value, addend));
}

// Where a register lies in memory: in one piece, or in several of equal size.
using Pieces = SmallVector<Access, 4>;

Value* loadPieces(Lifter& l, const Pieces& pieces, unsigned bits) {
  SmallVector<Value*, 4> parts;
  for (const Access& piece : pieces) {
    parts.push_back(piece.create(l, Primitive::Load, l.getIntNTy(bits / pieces.size())));
  }
  return pack(l, parts);
}

void storePieces(Lifter& l, const Pieces& pieces, Value* value) {
  const unsigned bits = value->getType()->getIntegerBitWidth() / pieces.size();
  for (auto [index, piece] : enumerate(pieces)) {
    store(l, piece, l.CreateTrunc(l.CreateLShr(value, index * bits), l.getIntNTy(bits)));
  }
}

// For ldmatrix and stmatrix, where each group of 8 lanes gives the addresses of one tile's rows.
SmallVector<Pieces, 4> placesInRows(Lifter& l, const ptx::Operand& address) {
  const unsigned tiles =
      l.choose<unsigned>({{Modifier::X1, 1}, {Modifier::X2, 2}, {Modifier::X4, 4}});
  const Access own = sharedAccessAt(l, address, 1);
  const auto inRow = [&](Value* row, Value* offset) {
    Access access = own;
    access.base = shuffleFrom(l, own.base, row);
    return after(l, access, offset);
  };
  // The other lanes' addresses are ignored.
  Value* given = l.CreateICmpULT(l.lane(), l.getInt32(8 * tiles));
  createFaultIf(l, l.CreateAnd(given, l.CreateIsNotNull(l.CreateAnd(own.base, 15))),
                Fault::Misaligned);
  SmallVector<Pieces, 4> places(tiles);
  for (auto [tile, pieces] : enumerate(places)) {
    if (!l.has(Modifier::Trans)) {
      Value* row = scaled(l, lineOfLane(l), 1, 8 * tile);
      pieces.push_back(inRow(row, scaled(l, placeInLine(l), 4)));
      continue;
    }
    for (const unsigned half : {0, 1}) {
      Value* row = scaled(l, placeInLine(l), 2, 8 * tile + half);
      pieces.push_back(inRow(row, scaled(l, lineOfLane(l), 2)));
    }
  }
  return places;
}

Fragment fragmentOf(Lifter& l) {
  const char matrix = l.has(Modifier::MatrixA) ? 'a' : (l.has(Modifier::MatrixB) ? 'b' : 'c');
  return {l.instruction().shape, matrix, l.type()};
}

// For wmma.load and wmma.store, whose third operand is the stride in elements.
SmallVector<Pieces, 8> placesInMatrix(Lifter& l, const Fragment& fragment,
                                      const ptx::Operand& address) {
  const unsigned bits = ptx::bitsOf(fragment.type);
  const unsigned perRegister = fragment.perLane / fragment.tileRegisters;
  const unsigned tileLength = 4 * fragment.perLane;
  const bool linesAreRows =
      fragment.role == Role::Sum ? !fragment.transposed : l.has(Modifier::MatrixA);
  const bool alongLines = linesAreRows == l.has(Modifier::Row);
  if (!alongLines && bits < 8) l.fail("elements this small must be contiguous along k");

  Access origin = accessAt(l, address, l.instruction().space, std::max(bits, 32U) / 8);
  origin.inVector = alongLines && fragment.tileRegisters > 1;
  Value* stride = l.operandCount() > 2
                      ? l.input32(2)
                      : l.getInt32(alongLines ? fragment.depth * tileLength : fragment.lines * 8);
  stride = bits < 8 ? l.CreateLShr(stride, Log2_32(8 / bits)) : scaled(l, stride, bits / 8);
  const auto step = [&](const Access& from, Value* strides, Value* bytes) {
    return after(l, from, l.CreateAdd(l.CreateMul(strides, stride), bytes));
  };
  const Access own = alongLines ? step(origin, lineOfLane(l),
                                       scaled(l, placeInLine(l), fragment.perLane * bits / 8))
                                : step(origin, scaled(l, placeInLine(l), fragment.perLane),
                                       scaled(l, lineOfLane(l), bits / 8));

  SmallVector<Pieces, 8> places(fragment.registerCount());
  for (const unsigned line : seq(fragment.lines)) {
    for (const unsigned along : seq(fragment.depth)) {
      for (unsigned element = 0; element < fragment.perLane;
           element += alongLines ? perRegister : 1) {
        unsigned outer = 8 * line;
        unsigned inner = along * tileLength + element;
        if (!alongLines) std::swap(outer, inner);
        places[fragment.registerOf(line, along) + element / perRegister].push_back(
            step(own, l.getInt32(outer), l.getInt32(inner * bits / 8)));
      }
    }
  }
  return places;
}

}  // namespace

Fragment::Fragment(ptx::MatrixShape shape, char matrix, ptx::Type type)
    : type(type), role(Role::Sum), transposed(shape.n > shape.m) {
  if (transposed) std::swap(shape.m, shape.n);
  if (matrix != 'c') role = (matrix == 'a') != transposed ? Role::Left : Role::Right;
  const unsigned bits = ptx::bitsOf(type);
  perLane = role == Role::Sum ? 2 : std::max(1U, 32 / bits);
  tileRegisters = role == Role::Sum && bits >= 32 ? 2 : 1;
  lines = (role == Role::Right ? shape.n : shape.m) / 8;
  depth = (role == Role::Sum ? shape.n : shape.k) / (4 * perLane);
}

unsigned Fragment::registerOf(unsigned line, unsigned along) const {
  if (role == Role::Sum) return (along * lines + line) * tileRegisters;
  if (role == Role::Right || lines == 1) return line * depth + along;
  return (line / 2 * depth + along) * 2 + line % 2;
}

void gatherWarp(Lifter& l) {
  createPrimitive(l, Primitive::WarpSync, l.getVoidTy(), {l.getInt32(~0U), l.getInt32(0)});
}

Value* shuffleFrom(Lifter& l, Value* word, Value* lane) {
  return createPrimitive(l, Primitive::Shuffle, l.getInt32Ty(), {l.getInt32(~0U), word, lane});
}

Value* lineOfLane(Lifter& l) { return l.CreateLShr(l.lane(), 2); }

Value* placeInLine(Lifter& l) { return l.CreateAnd(l.lane(), 3); }

void lowerLoadMatrix(Lifter& l) {
  const auto places = placesInRows(l, l.operand(1));
  for (auto [result, pieces] : zip(l.scalarsOf(0, places.size()), places)) {
    l.write(result, loadPieces(l, pieces, 32));
  }
}

void lowerStoreMatrix(Lifter& l) {
  const auto places = placesInRows(l, l.operand(0));
  for (auto [data, pieces] : zip(l.scalarsOf(1, places.size()), places)) {
    storePieces(l, pieces, l.read(data, ptx::Type::B32));
  }
  gatherWarp(l);
}

void lowerTranspose(Lifter& l) {
  Value* line = lineOfLane(l);
  SmallVector<Value*, 2> halves;
  for (const unsigned half : {0, 1}) {
    Value* source = l.CreateAdd(scaled(l, placeInLine(l), 8, 4 * half), l.CreateLShr(line, 1));
    Value* pair = shuffleFrom(l, l.input32(1), source);
    Value* chosen = l.CreateLShr(pair, scaled(l, l.CreateAnd(line, 1), 16));
    halves.push_back(l.CreateTrunc(chosen, l.getInt16Ty()));
  }
  l.output(pack(l, halves));
}

void lowerLoadFragment(Lifter& l) {
  const Fragment fragment = fragmentOf(l);
  gatherWarp(l);
  SmallVector<Value*, 8> values;
  for (const Pieces& pieces : placesInMatrix(l, fragment, l.operand(1))) {
    values.push_back(loadPieces(l, pieces, ptx::bitsOf(fragment.registerType())));
  }
  const bool repeats = fragment.type == ptx::Type::F16 && fragment.role != Role::Sum;
  const auto results = l.scalarsOf(0, repeats ? kHalfFactorRegisters : values.size());
  for (auto [index, result] : enumerate(results)) l.write(result, values[index % values.size()]);
}

void lowerStoreFragment(Lifter& l) {
  const Fragment fragment = fragmentOf(l);
  gatherWarp(l);
  const auto places = placesInMatrix(l, fragment, l.operand(0));
  for (auto [data, pieces] : zip(l.scalarsOf(1, places.size()), places)) {
    storePieces(l, pieces, l.read(data, fragment.registerType()));
  }
  gatherWarp(l);
}

}  // namespace heddle::codegen
