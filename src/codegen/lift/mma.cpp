// mma and wmma.mma. The device multiplies dense tiles of the types that an H100's tensor cores have
// (codegen/matrix_abi.h). Everything else is brought to that in the steps that an H100 takes, since
// each step rounds.
#include "codegen/lift/fragments.h"
#include "codegen/lift/half.h"
#include "codegen/matrix_abi.h"

namespace heddle::codegen {
namespace {

using Variant = MatrixProduct::Variant;
using Registers = SmallVector<Value*, 8>;

// A matrix's registers in the device's order: line by line of tiles.
struct Tiles {
  ptx::Type type;
  unsigned lines;
  Registers words;

  [[nodiscard]] unsigned depth() const { return words.size() / lines; }
};

bool isSparse(const Lifter& l) { return l.has(Modifier::Sparse) || l.has(Modifier::OrderedSparse); }

// The numbers of a fragment's registers, in the device's order.
SmallVector<unsigned, 8> orderOf(const Fragment& fragment) {
  SmallVector<unsigned, 8> order;
  for (const unsigned line : seq(fragment.lines)) {
    for (const unsigned along : seq(fragment.depth)) {
      const unsigned first = fragment.registerOf(line, along);
      append_range(order, seq(first, first + fragment.tileRegisters));
    }
  }
  return order;
}

Tiles readTiles(Lifter& l, size_t operand, const Fragment& fragment) {
  const bool repeats = l.is(Opcode::WmmaHalf) && fragment.role != Fragment::Role::Sum;
  const auto given =
      l.scalarsOf(operand, repeats ? kHalfFactorRegisters : fragment.registerCount());
  Tiles tiles{fragment.type, fragment.lines};
  for (const unsigned index : orderOf(fragment)) {
    tiles.words.push_back(l.read(given[index], fragment.registerType()));
  }
  return tiles;
}

// A sum of f16s has a register for each pair, and the device wants a float for each element.
Registers widenHalves(Lifter& l, ArrayRef<Value*> pairs) {
  Registers floats;
  for (Value* pair : pairs) {
    for (Value* half : unpack(l, pair, ptx::Type::F16x2)) {
      floats.push_back(l.toBits(widenSmall(l, half, ptx::Type::F16)));
    }
  }
  return floats;
}

Registers narrowHalves(Lifter& l, ArrayRef<Value*> floats) {
  Registers pairs;
  const auto narrow = [&](Value* bits) {
    return narrowSmall(l, l.CreateBitCast(bits, l.getFloatTy()), ptx::Type::F16);
  };
  for (; !floats.empty(); floats = floats.drop_front(2)) {
    Value* low = narrow(floats[0]);
    pairs.push_back(pack(l, {low, narrow(floats[1])}));
  }
  return pairs;
}

// A sparse A stores two of every four units, and four bits of metadata give their places. A unit
// has 16 bits if the elements have at least as many, and otherwise 8.
class Expander {
 public:
  Expander(Lifter& l, const Tiles& stored)
      : l_(l), stored_(stored), unitBits_(ptx::bitsOf(stored.type) >= 16 ? 16 : 8) {}

  Tiles run() {
    Tiles dense{stored_.type, stored_.lines};
    for (const unsigned line : seq(stored_.lines)) {
      for (const unsigned along : seq(stored_.depth())) {
        Value* word = stored_.words[line * stored_.depth() + along];
        Value* places = metadataFor(line, along);
        // A stored word makes two dense ones, and each lane fetches the one that it needs.
        for (const unsigned half : {0, 1}) {
          Value* source = l_.CreateAdd(l_.CreateLShr(placeInLine(l_), 1), l_.getInt32(2 * half));
          Value* from = inOwnLine(source);
          Value* fetched = shuffleFrom(l_, word, from);
          Value* shift = l_.CreateMul(source, l_.getInt32(64 / unitBits_));
          dense.words.push_back(spread(fetched, l_.CreateLShr(places, shift)));
        }
      }
    }
    return dense;
  }

 private:
  Value* inOwnLine(Value* place) { return l_.CreateOr(l_.CreateAnd(l_.lane(), 28), place); }

  // The bits for one stored tile. The last operand says which lanes of each line hold them.
  Value* metadataFor(unsigned line, unsigned along) {
    const bool bothLines = unitBits_ == 16;
    const unsigned holders = stored_.depth() * (bothLines ? 1 : 2);
    Value* holder = l_.CreateAdd(l_.CreateMul(l_.input32(5), l_.getInt32(holders)),
                                 l_.getInt32(bothLines ? along : 2 * along + line));
    Value* word = shuffleFrom(l_, l_.input32(4), inOwnLine(l_.CreateAnd(holder, 3)));
    return l_.CreateLShr(word, bothLines ? 16 * line : 0);
  }

  // The lower dense word for an even lane, or the upper for an odd one.
  Value* spread(Value* word, Value* places) {
    const unsigned bits = ptx::bitsOf(stored_.type);
    const bool isFloat = bits == 32 || ptx::isSmallFloat(stored_.type);
    const std::uint32_t absent =
        isFloat ? APInt::getSplat(32, APInt::getSignMask(bits)).getZExtValue() : 0;
    if (isFloat) word = withoutNegativeZeros(word, bits);
    Value* odd = l_.CreateAnd(l_.lane(), 1);
    Value* firstUnit = l_.CreateShl(odd, 1);
    if (unitBits_ == 8) {
      word = l_.CreateLShr(word, l_.CreateShl(odd, 4));
      places = l_.CreateLShr(places, l_.CreateShl(odd, 2));
      firstUnit = l_.getInt32(0);
    }
    Registers units;
    for (const unsigned unit : seq(32 / unitBits_)) {
      Type* type = l_.getIntNTy(unitBits_);
      Value* value = l_.CreateTrunc(l_.getInt32(absent >> (unit * unitBits_)), type);
      for (const unsigned which : {0, 1}) {
        Value* place = l_.CreateAnd(l_.CreateLShr(places, 2 * which), 3);
        Value* isHere = l_.CreateICmpEQ(place, l_.CreateAdd(firstUnit, l_.getInt32(unit)));
        Value* candidate = l_.CreateTrunc(l_.CreateLShr(word, which * unitBits_), type);
        value = l_.CreateSelect(isHere, candidate, value);
      }
      units.push_back(value);
    }
    return pack(l_, units);
  }

  Value* withoutNegativeZeros(Value* word, unsigned bits) {
    if (bits == 32) word = l_.CreateAnd(word, ~0x1FFFU);
    Registers elements;
    for (unsigned at = 0; at < 32; at += bits) {
      Value* element = l_.CreateTrunc(l_.CreateLShr(word, at), l_.getIntNTy(bits));
      Value* isZero = l_.CreateIsNull(l_.CreateShl(element, 1));
      elements.push_back(l_.CreateSelect(isZero, Lifter::like(element, 0), element));
    }
    return pack(l_, elements);
  }

  Lifter& l_;
  const Tiles& stored_;
  unsigned unitBits_;
};

// Adds a * b to `sums`, `step` tiles of k at a time. With `halfSum`, the results are rounded to
// odd.
Registers accumulate(Lifter& l, const Tiles& a, const Tiles& b, Registers sums, unsigned step,
                     bool halfSum) {
  MatrixProduct product{a.type, b.type, std::uint8_t(a.lines), std::uint8_t(b.lines),
                        std::uint8_t(step)};
  if (halfSum) product.variant = Variant::HalfSum;
  if (l.has(Modifier::SatFinite)) product.variant = Variant::Saturating;
  if (l.has(Modifier::Xor)) product.variant = Variant::Xor;
  product.rounding = roundingOf(l);
  product.sparse = isSparse(l);
  Type* result =
      StructType::get(l.getContext(), SmallVector<Type*>(sums.size(), sums[0]->getType()));
  gatherWarp(l);
  for (unsigned first = 0; first < a.depth(); first += step) {
    SmallVector<Value*> arguments = {l.getInt64(bit_cast<std::uint64_t>(product))};
    for (const Tiles* factor : {&a, &b}) {
      for (const unsigned line : seq(factor->lines)) {
        append_range(arguments, ArrayRef(factor->words).slice(line * a.depth() + first, step));
      }
    }
    arguments.append(sums);
    Value* all = createPrimitive(l, Primitive::Multiply, result, arguments);
    for (auto [index, sum] : enumerate(sums)) sum = l.CreateExtractValue(all, index);
  }
  return sums;
}

// The lower or upper two elements of each word of 8-bit floats, as f16s. In a sparse product it is
// A's stored words that are halved, which takes the even or the odd dense words.
Tiles toHalves(Lifter& l, const Tiles& quarters, unsigned half) {
  Tiles halves{ptx::Type::F16, quarters.lines};
  for (Value* word : quarters.words) {
    Registers floats;
    Value* shift = l.getInt32(16 * half);
    if (isSparse(l)) {
      word = shuffleFrom(l, word, l.CreateOr(l.CreateAnd(l.lane(), 30), half));
      shift = l.CreateShl(l.CreateAnd(l.lane(), 1), 4);
    }
    Value* pair = l.CreateTrunc(l.CreateLShr(word, shift), l.getInt16Ty());
    for (Value* bits : unpack(l, pair, ptx::Type::E4m3x2)) {
      floats.push_back(widenSmall(l, bits, quarters.type));
    }
    halves.words.append(narrowHalves(l, floats));
  }
  return halves;
}

// An H100 multiplies 8-bit floats as f16s, in two passes, and adds C last.
Registers accumulateQuarters(Lifter& l, const Tiles& a, const Tiles& b, const Registers& addends,
                             bool halfSum) {
  Registers sums(addends.size(), l.getInt32(0));
  for (const unsigned half : {0, 1}) {
    const Tiles left = toHalves(l, a, half);
    sums = accumulate(l, left, toHalves(l, b, half), sums, a.depth(), halfSum);
    if (halfSum) sums = widenHalves(l, narrowHalves(l, sums));
  }
  for (auto [sum, addend] : zip(sums, addends)) {
    Value* product = l.CreateBitCast(sum, l.getFloatTy());
    sum = l.toBits(l.CreateFAdd(product, l.CreateBitCast(addend, l.getFloatTy())));
  }
  return sums;
}

// `types` are those of D, A, B and C.
void lowerProduct(Lifter& l, ArrayRef<ptx::Type> types) {
  const ptx::MatrixShape shape = l.instruction().shape;
  ptx::MatrixShape stored = shape;
  if (isSparse(l)) stored.k /= 2;
  const Fragment left(stored, 'a', types[1]);
  const Fragment right(shape, 'b', types[2]);
  if (left.depth == 0 || left.depth > (types[1] == ptx::Type::F64 ? 4 : 2)) {
    l.fail("there is no product of this shape for these types");
  }
  Tiles a = readTiles(l, 1, left);
  Tiles b = readTiles(l, 2, right);
  if (isSparse(l)) a = Expander(l, a).run();
  if (left.transposed) std::swap(a, b);
  Registers sums = readTiles(l, 3, {shape, 'c', types[3]}).words;
  if (types[3] == ptx::Type::F16) sums = widenHalves(l, sums);

  const bool halfSum = types[0] == ptx::Type::F16 && types[3] == ptx::Type::F16;
  if (l.is(Opcode::MmaQuarter)) {
    sums = accumulateQuarters(l, a, b, sums, halfSum);
  } else {
    const bool tileByTile = a.type == ptx::Type::F64 || l.is(Opcode::WmmaTf32);
    sums = accumulate(l, a, b, sums, tileByTile ? 1 : a.depth(), halfSum);
  }

  if (types[0] == ptx::Type::F16) sums = narrowHalves(l, sums);
  const auto results = l.scalarsOf(0, sums.size());
  for (auto [index, sum] : zip(orderOf({shape, 'c', types[0]}), sums)) l.write(results[index], sum);
}

// One element of a factor of m8n8k4, by its row in A or its column in B, for each k.
Registers lineOfQuads(Lifter& l, size_t operand, Value* line, bool lanesHoldLines) {
  const auto words = l.scalarsOf(operand, 2);
  Value* within = l.CreateAnd(line, 3);
  Value* quad = l.CreateOr(l.CreateAnd(l.lane(), 12), l.CreateShl(l.CreateAnd(line, 4), 2));
  Registers elements;
  for (const unsigned k : seq(4U)) {
    Value* source = l.CreateOr(quad, lanesHoldLines ? within : l.getInt32(k));
    Value* low = shuffleFrom(l, l.read(words[0], ptx::Type::B32), source);
    Value* all = pack(l, {low, shuffleFrom(l, l.read(words[1], ptx::Type::B32), source)});
    Value* shift = l.CreateShl(lanesHoldLines ? l.getInt32(k) : within, 4);
    Value* bits = l.CreateLShr(all, l.CreateZExt(shift, l.getInt64Ty()));
    elements.push_back(widenSmall(l, l.CreateTrunc(bits, l.getInt16Ty()), ptx::Type::F16));
  }
  return elements;
}

// For a sum of f16s, this is one of a few orders that give all the results recorded from an H100.
Value* addQuad(Lifter& l, ArrayRef<Value*> terms, Value* addend, bool halfSum) {
  if (halfSum) {
    Value* first = l.CreateFAdd(l.CreateFAdd(terms[0], terms[1]), addend);
    return l.CreateFAdd(first, l.CreateFAdd(terms[2], terms[3]));
  }
  Value* total = Lifter::likeFloat(addend, 0);
  for (Value* term : terms) total = l.CreateFAdd(total, term);
  return l.CreateFAdd(total, addend);
}

}  // namespace

void lowerMma(Lifter& l) { lowerProduct(l, l.instruction().types); }

void lowerWmma(Lifter& l) {
  if (!l.is(Opcode::WmmaHalf)) return lowerMma(l);
  lowerProduct(l, {l.type(0), ptx::Type::F16, ptx::Type::F16, l.type(1)});
}

// The first tensor cores' shape: four products at once, each by the lanes 4i to 4i + 3 and the four
// that are 16 further on. An H100 does it with ordinary arithmetic.
void lowerMmaOfQuads(Lifter& l) {
  const bool halfSum = l.type(0) == ptx::Type::F16;
  if (l.type(3) != l.type(0) && halfSum) l.fail("a sum of floats cannot become one of f16s");
  Registers addends;
  for (const ptx::Operand& each : l.scalarsOf(3, l.type(3) == ptx::Type::F16 ? 4 : 8)) {
    addends.push_back(l.read(each, ptx::Type::B32));
  }
  if (l.type(3) == ptx::Type::F16) addends = widenHalves(l, addends);
  Registers sums = addends;

  const auto& layouts = l.instruction().layouts;
  Value* upper = l.CreateLShr(l.CreateAnd(l.lane(), 16), 2);
  const auto fromLane = [&](unsigned mask, unsigned rest) {
    return l.CreateOr(l.CreateAnd(l.lane(), mask), rest);
  };
  for (auto [index, sum] : enumerate(sums)) {
    Value* row = l.CreateOr(upper, halfSum ? fromLane(3, 0) : fromLane(1, index & 2));
    Value* column = halfSum ? l.getInt32(index) : fromLane(2, index & 5);
    const Registers a = lineOfQuads(l, 1, row, layouts[0] == Modifier::Row);
    const Registers b = lineOfQuads(l, 2, column, layouts[1] == Modifier::Col);
    if (l.type(3) != l.type(0)) {  // In a sum of f16s, a lane has a whole row.
      Value* source = l.CreateOr(l.CreateAnd(l.lane(), 29), index & 2);
      Value* left = shuffleFrom(l, addends[index & 5], source);
      Value* right = shuffleFrom(l, addends[index | 2], source);
      sum = l.CreateSelect(l.CreateIsNull(l.CreateAnd(l.lane(), 2)), left, right);
    }
    Value* addend = l.CreateBitCast(sum, l.getFloatTy());
    Registers terms;
    for (auto [x, y] : zip(a, b)) terms.push_back(l.CreateFMul(x, y));
    sum = l.toBits(addQuad(l, terms, addend, halfSum));
  }
  if (halfSum) sums = narrowHalves(l, sums);
  for (auto [result, sum] : zip(l.scalarsOf(0, sums.size()), sums)) l.write(result, sum);
}

}  // namespace heddle::codegen
