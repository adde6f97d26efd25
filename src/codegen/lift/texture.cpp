// Texture and surface instructions. The device samples textures itself. Of a surface it gives only
// an address, so that the access is an ordinary one, which observers see.
#include <bit>

#include "codegen/lift/half.h"
#include "codegen/lift/memory.h"
#include "codegen/texture_abi.h"

namespace heddle::codegen {
namespace {

// Collects the operands of one Primitive::Texture.
class TextureCall {
 public:
  TextureCall(Lifter& l, const ptx::Operand& place, TextureAction action, bool onSurface)
      : operation{.action = action, .onSurface = onSurface}, l_(l), place_(place) {}

  TextureOperation operation;

  // Reads the coordinates in [handle, {layer, x, y, z}].
  void setCoordinates(ptx::Type type) {
    if (place_.elements.size() > 2) l_.fail("a separate sampler is not supported");
    const bool isLine = l_.has(Modifier::Layered1D) ||
                        (l_.has(Modifier::Plain1D) && operation.action == TextureAction::Fetch);
    const bool isCube = l_.has(Modifier::Cube) || l_.has(Modifier::LayeredCube);
    const bool isVolume = l_.has(Modifier::Plain3D);
    if (isLine) operation.geometry = Geometry::Line;
    if (isCube) operation.geometry = Geometry::Cube;
    if (isVolume) operation.geometry = Geometry::Volume;
    if (isLine || l_.has(Modifier::Plain1D)) axes_ = 1;
    if (isCube || isVolume) axes_ = 3;

    const bool isLayered =
        l_.has(Modifier::Layered1D) || l_.has(Modifier::Layered2D) || l_.has(Modifier::LayeredCube);
    const ArrayRef all = scalars(place_.elements[1], axes_ + (isLayered ? 1 : 0));
    if (isLayered) set(kLayerRow, all[0], ptx::Type::U32);
    for (auto [axis, each] : enumerate(all.take_back(axes_)))
      set(kCoordinateRow + axis, each, type);
  }

  void set(unsigned row, const ptx::Operand& from, ptx::Type type) {
    rows_[row] = l_.read(from, type);
    operation.rows |= 1U << row;
  }

  void setAxes(unsigned row, const ptx::Operand& from, ptx::Type type) {
    for (auto [axis, each] : enumerate(scalars(from, axes_))) set(row + axis, each, type);
  }

  // What may follow a fetch's other operands: offsets in texels, and then a depth to compare with.
  void setOptional(size_t first) {
    if (first == l_.operandCount()) return;
    const bool mayBeOffsets = axes_ == 1 || l_.operand(first).kind == OperandKind::Vector;
    const ptx::Operand& last = l_.operand(l_.operandCount() - 1);
    const bool isFloat =
        last.kind == OperandKind::Float32 ||
        (last.kind == OperandKind::Register && ptx::isFloat(l_.source.registers[last.index]));
    if (first + 1 != l_.operandCount() || !mayBeOffsets || isFloat) {
      l_.fail("a texture fetch with a depth comparison is not supported");
    }
    setAxes(kOffsetRow, l_.operand(first), ptx::Type::S32);
  }

  std::array<Value*, 4> create() {
    SmallVector<Value*> arguments = {l_.getInt64(std::bit_cast<std::uint64_t>(operation)),
                                     l_.read(place_.elements[0], ptx::Type::U64)};
    copy_if(rows_, std::back_inserter(arguments), [](Value* row) { return row != nullptr; });
    Type* word = l_.getInt32Ty();
    CallInst* call =
        createPrimitive(l_, Primitive::Texture, StructType::get(word, word, word, word), arguments);
    call->setOnlyReadsMemory();
    std::array<Value*, 4> results{};
    for (auto [index, result] : enumerate(results)) result = l_.CreateExtractValue(call, index);
    return results;
  }

 private:
  // Vectors are padded to a power of two.
  [[nodiscard]] ArrayRef<ptx::Operand> scalars(const ptx::Operand& from, size_t count) const {
    const auto all = from.kind == OperandKind::Vector ? ArrayRef(from.elements) : ArrayRef(from);
    if (all.size() < count) l_.fail("a vector is too short for the texture's geometry");
    return all.take_front(count);
  }

  Lifter& l_;
  const ptx::Operand& place_;
  unsigned axes_ = 2;
  std::array<Value*, kTextureRows> rows_{};
};

// In {a, b, c, d}|p, the predicate says that the texels are resident, as they always are here.
void writeTexel(Lifter& l, std::array<Value*, 4> channels) {
  const ptx::Operand* to = &l.operand(0);
  if (to->kind == OperandKind::Pair) {
    l.write(to->elements[1], l.getTrue());
    to = to->elements.data();
  }
  const bool paired = l.type() == ptx::Type::F16x2;
  if (to->kind != OperandKind::Vector || to->elements.size() != (paired ? 2 : 4)) {
    l.fail("the vector has the wrong length");
  }
  if (paired || l.type() == ptx::Type::F16) {
    for (Value*& channel : channels) {
      channel = narrowSmall(l, l.CreateBitCast(channel, l.getFloatTy()), ptx::Type::F16);
    }
  }
  for (auto [index, result] : enumerate(to->elements)) {
    l.write(result, paired ? pack(l, ArrayRef(channels).slice(2 * index, 2)) : channels[index]);
  }
}

// Runs `body` with the access's place, unless the boundary mode drops it.
void accessSurface(Lifter& l, const ptx::Operand& place, function_ref<void(const Access&)> body,
                   function_ref<void()> dropped = {}) {
  const auto boundary = l.choose<Boundary>({{Modifier::Trap, Boundary::Trap},
                                            {Modifier::Clamp, Boundary::Clamp},
                                            {Modifier::Zero, Boundary::Zero}});
  const unsigned bytes = ptx::bitsOf(l.type()) / 8 * l.instruction().vectorLength;
  if (bytes > 16) l.fail("a surface access has at most 16 bytes");
  TextureCall call(l, place, TextureAction::Locate, true);
  call.operation.detail = unsigned(boundary) + 4 * bytes;
  call.setCoordinates(ptx::Type::S32);
  const auto halves = call.create();
  const Access access{.space = ptx::Space::Global,
                      .inVector = l.instruction().vectorLength > 1,
                      .base = pack(l, ArrayRef(halves).take_front(2))};
  if (boundary != Boundary::Zero) return body(access);
  l.when(l.CreateIsNotNull(halves[1]), [&] { body(access); }, dropped);
}

}  // namespace

void lowerTexture(Lifter& l) {
  using enum TextureAction;
  const bool hasSlopes = l.has(Modifier::Grad);
  TextureCall call(l, l.operand(1), hasSlopes ? SampleSlopes : Sample, false);
  if (l.type(1) == ptx::Type::S32) {
    if (hasSlopes) l.fail("gradients need floating-point coordinates");
    call.operation.action = Fetch;
  }
  call.setCoordinates(l.type(1));
  size_t next = 2;
  if (l.has(Modifier::Level)) call.set(kLevelRow, l.operand(next++), l.type(1));
  if (hasSlopes) {
    call.setAxes(kSlopeXRow, l.operand(next++), ptx::Type::F32);
    call.setAxes(kSlopeYRow, l.operand(next++), ptx::Type::F32);
  }
  call.setOptional(next);
  writeTexel(l, call.create());
}

void lowerTextureGather(Lifter& l) {
  TextureCall call(l, l.operand(1), TextureAction::Gather, false);
  call.operation.detail = unsigned(l.instruction().opcode) - unsigned(Opcode::Tld4R);
  call.setCoordinates(ptx::Type::F32);
  call.setOptional(2);
  writeTexel(l, call.create());
}

void lowerTextureQuery(Lifter& l) {
  const bool counts = l.has(Modifier::ArraySize) || l.has(Modifier::MipmapLevels);
  TextureCall call(l, l.operand(1), counts ? TextureAction::Count : TextureAction::Measure,
                   l.is(Opcode::Suq));
  if (l.has(Modifier::Level)) call.set(kLevelRow, l.operand(2), ptx::Type::S32);
  l.output(call.create()[l.choose<unsigned>({{Modifier::Width, 0},
                                             {Modifier::Height, 1},
                                             {Modifier::Depth, 2},
                                             {Modifier::ArraySize, 0},
                                             {Modifier::MipmapLevels, 1}})]);
}

// Only a .texref, .samplerref or .surfref variable passes, never an object's handle.
void lowerReferenceTest(Lifter& l) { l.output(l.getFalse()); }

void lowerSurfaceLoad(Lifter& l) {
  const ArrayRef results = l.scalarsOf(0, l.instruction().vectorLength);
  const unsigned bits = ptx::bitsOf(l.type());
  const auto load = [&](const Access& first) {
    for (auto [index, result] : enumerate(results)) {
      const Access access = after(l, first, std::int64_t(index * bits / 8));
      l.write(result, access.create(l, Primitive::Load, l.getIntNTy(bits)));
    }
  };
  accessSurface(l, l.operand(1), load, [&] {
    for (const ptx::Operand& result : results) l.write(result, l.getIntN(bits, 0));
  });
}

void lowerSurfaceStore(Lifter& l) {
  accessSurface(l, l.operand(0), [&](const Access& first) {
    for (auto [index, data] : enumerate(l.scalarsOf(1, l.instruction().vectorLength))) {
      store(l, after(l, first, std::int64_t(index * ptx::bitsOf(l.type()) / 8)),
            l.read(data, l.type()));
    }
  });
}

void lowerSurfaceReduce(Lifter& l) {
  accessSurface(l, l.operand(0), [&](const Access& access) { applyAtomic(l, access, l.input(1)); });
}

}  // namespace heddle::codegen
