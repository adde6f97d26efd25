// A texture operation for a whole group: its operands go into rows in memory, the device is called
// once, and the results come back in rows. See codegen/texture_abi.h.
#include <bit>

#include "codegen/texture_abi.h"
#include "codegen/vector/group.h"

namespace heddle::codegen {
namespace {

unsigned countUsedResults(const CallInst& call) {
  unsigned count = 0;
  for (const User* user : call.users()) {
    const auto* field = dyn_cast<ExtractValueInst>(user);
    count = std::max(count, field != nullptr ? field->getIndices()[0] + 1 : 4);
  }
  return count;
}

}  // namespace

Lanes emitTexture(Group& g, const CallInst& call, ArrayRef<Lanes> operands) {
  if (g.textureOperands == nullptr) {
    g.textureOperands = g.newVariable(ArrayType::get(g.getInt8Ty(), sizeof(TextureOperands)));
    g.textureOperands->setAlignment(Align::Of<TextureOperands>());
  }
  const auto row = [&](size_t first, unsigned index = 0) {
    const size_t offset = first + index * sizeof(TextureOperands::Row);
    return g.CreatePtrAdd(g.textureOperands, g.getInt64(offset));
  };
  // Where all lanes agree, the first asks for them all.
  const bool agree = g.shapes.isUniform(&call);
  const auto valuesOf = [&](const Lanes& lanes) {
    return agree ? lanes.parts[0] : g.vectorOf(lanes);
  };

  auto operation = std::bit_cast<TextureOperation>(constantArgument(call, 0));
  operation.results = countUsedResults(call);
  const Lanes& handle = operands[1];
  operation.handlesVary = !handle.shape.isUniform(g.width);
  if (operation.handlesVary) {
    g.storeUnaligned(g.vectorOf(handle), row(offsetof(TextureOperands, handles)));
  }
  const Lanes* next = operands.begin() + 2;
  for (const unsigned index : seq(unsigned{kTextureRows})) {
    if (!operation.has(index)) continue;
    g.storeUnaligned(valuesOf(*next++), row(offsetof(TextureOperands, rows), index));
  }
  g.callService({g.getInt32(unsigned(Service::Texture)),
                 g.getInt64(std::bit_cast<std::uint64_t>(operation)),
                 g.CreatePtrToInt(g.textureOperands, g.getInt64Ty()),
                 agree ? g.getInt64(1) : g.CreateZExt(g.mask, g.getInt64Ty()),
                 operation.handlesVary ? g.getInt64(0) : handle.parts[0]});

  Lanes result{call.getType(), agree ? Shape{g.width} : Shape{}};
  Type* type = g.partType(g.getInt32Ty(), result.shape);
  for (const unsigned index : seq(4U)) {
    Value* place = row(offsetof(TextureOperands, results), index);
    result.parts.push_back(g.CreateFreeze(g.loadUnaligned(type, place)));
  }
  return result;
}

}  // namespace heddle::codegen
