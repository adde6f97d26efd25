// Loads, from the cheapest kind to the dearest: one scalar for each row, vectors for rows that are
// contiguous or nearly so, and a load for each lane.
//
// A mask costs little. Every allocation has slack around it, so a row is read whole if any of its
// lanes runs, and a lane that does not run repeats the address of one that does.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Support/SaveAndRestore.h>

#include "codegen/vector/address.h"

namespace heddle::codegen {
namespace {

// Up to this stride, in fields, reading the gaps too beats reading lane by lane.
constexpr std::int64_t kMaxShuffledStride = 4;

class Loader {
 public:
  Loader(Group& g, Address& address) : g_(g), address_(address), type_(address.type) {}

  Lanes load() {
    if (address_.rowLanes != 0 && address_.stride == 0) return loadLevel();
    const bool byRows = address_.rowLanes != 0 && (g_.isFull() || address_.rowsAreReadable());
    return {nullptr, {}, byRows ? loadRows() : gather()};
  }

 private:
  using Fields = SmallVector<Value*, 4>;

  Value* read(Type* type, Value* pointer, std::int64_t offset = 0) {
    Value* place = g_.CreatePtrAdd(pointer, g_.getInt64(offset));
    return g_.CreateAlignedLoad(type, place, Align(1), address_.access.ordered);
  }

  Lanes loadLevel() {
    Fields starts;
    for (unsigned lane = 0; lane < g_.width; lane += address_.rowLanes) {
      starts.push_back(address_.safeRowStart(lane));
    }
    Lanes result{nullptr, {address_.rowLanes}};
    for (const unsigned field : seq(address_.fields)) {
      for (Value* start : starts)
        result.parts.push_back(read(type_, start, field * address_.fieldBytes));
    }
    return result;
  }

  Fields pickFields(Value* all, unsigned lanes, int first, int stride) {
    Fields fields;
    for (const int field : seq(address_.fields)) {
      SmallVector<int> picks;
      for (const int lane : seq(lanes)) picks.push_back(first + lane * stride + field);
      fields.push_back(stride == 1 && address_.fields == 1 ? all
                                                           : g_.CreateShuffleVector(all, picks));
    }
    return fields;
  }

  // `stride` counts fields.
  Fields loadSpan(Value* start, unsigned lanes, int stride) {
    if (stride == 4 && address_.suitsQuarters(lanes)) {
      return loadEach(
          lanes, [&](unsigned lane) { return g_.CreatePtrAdd(start, g_.getInt64(16 * lane)); });
    }
    const int before = stride < 0 ? -stride * int(lanes - 1) : 0;
    const unsigned length =
        std::abs(stride) * lanes + std::max(0, int(address_.fields) - std::abs(stride));
    Value* all = read(FixedVectorType::get(type_, length), start,
                      -before * std::int64_t(address_.fieldBytes));
    return pickFields(all, lanes, before, stride);
  }

  Fields loadEach(unsigned lanes, function_ref<Value*(unsigned lane)> pointerOf) {
    if (address_.fields == 1) {
      Value* vector = PoisonValue::get(FixedVectorType::get(type_, lanes));
      for (const unsigned lane : seq(lanes)) {
        vector = g_.CreateInsertElement(vector, read(type_, pointerOf(lane)), lane);
      }
      return {vector};
    }
    const unsigned padded = bit_ceil(address_.fields);
    SmallVector<Value*> structures;
    for (const unsigned lane : seq(lanes)) {
      structures.push_back(read(FixedVectorType::get(type_, padded), pointerOf(lane)));
    }
    if (!address_.suitsQuarters(lanes))
      return pickFields(g_.join(structures), lanes, 0, int(padded));
    Fields rows;
    for (const unsigned row : seq(4)) {
      SmallVector<Value*> quarters;
      for (unsigned lane = row; lane < lanes; lane += 4) quarters.push_back(structures[lane]);
      rows.push_back(g_.join(quarters));
    }
    Fields fields = transposeQuarters(g_, rows);
    fields.truncate(address_.fields);
    return fields;
  }

  Fields loadRows() {
    const std::int64_t stride = address_.stride;
    const std::int64_t bytes = address_.fieldBytes;
    const bool isNear = stride % bytes == 0 && std::abs(stride / bytes) <= kMaxShuffledStride;
    const unsigned lanes =
        stride == bytes ? address_.rowLanes : std::min(address_.rowLanes, g_.chunkLanes);
    SmallVector<SmallVector<Value*>, 4> pieces(address_.fields);
    for (unsigned row = 0; row < g_.width; row += address_.rowLanes) {
      Value* start = address_.safeRowStart(row);
      const auto pointerOf = [&](unsigned lane) {
        return g_.CreatePtrAdd(start, g_.getInt64(std::uint64_t(stride) * lane));
      };
      for (unsigned first = 0; first < address_.rowLanes; first += lanes) {
        const Fields fields =
            isNear ? loadSpan(pointerOf(first), lanes, int(stride / bytes))
                   : loadEach(lanes, [&](unsigned lane) { return pointerOf(first + lane); });
        for (auto [piece, field] : zip(pieces, fields)) piece.push_back(field);
      }
    }
    return Fields(map_range(pieces, [&](ArrayRef<Value*> piece) { return g_.join(piece); }));
  }

  Fields gatherChunk(const Scattered& places, Value* indices, Value* bits) {
    Type* indexType = places.indices.type;
    const unsigned lanes = g_.chunkLanes;
    if (gathersInHardware()) {
      Value* pointers =
          places.pointerAt(g_, g_.loadUnaligned(FixedVectorType::get(indexType, lanes), indices));
      Type* vector = FixedVectorType::get(type_, lanes);
      return {g_.CreateMaskedGather(vector, pointers, Align(address_.fieldBytes),
                                    g_.unpackBits(bits), Constant::getNullValue(vector))};
    }
    return loadEach(lanes, [&](unsigned lane) {
      // Volatile, or LLVM would take each index out of the vector again, which is slower.
      Value* place = g_.elementAt(indices, indexType, g_.getInt32(lane));
      return places.pointerAt(g_, g_.CreateLoad(indexType, place, true));
    });
  }

  // Even a slow gather instruction beats repairing the indices of lanes that do not run.
  [[nodiscard]] bool gathersInHardware() const {
    return (g_.machine.hasFastGather || (g_.machine.hasGather && !g_.isFull())) &&
           address_.fields == 1 && address_.fieldBytes >= 4 && !address_.access.ordered;
  }

  Fields joinChunks(function_ref<Fields(unsigned first)> chunkAt) {
    SmallVector<SmallVector<Value*>, 4> pieces(address_.fields);
    for (unsigned first = 0; first < g_.width; first += g_.chunkLanes) {
      for (auto [piece, field] : zip(pieces, chunkAt(first))) piece.push_back(field);
    }
    return Fields(map_range(pieces, [&](ArrayRef<Value*> piece) { return g_.join(piece); }));
  }

  Fields gather() {
    const Scattered places = address_.scattered();
    Type* indexType = places.indices.type;
    Value* all = g_.vectorOf(places.indices);
    Value* indices = g_.spill(all, "gather");
    if (!g_.isFull() && !gathersInHardware()) {
      Value* valid =
          g_.CreateLoad(indexType, g_.elementAt(indices, indexType, g_.lowestBit(g_.mask)));
      g_.storeUnaligned(g_.blend(g_.mask, all, g_.CreateVectorSplat(g_.width, valid)), indices);
    }
    const bool guesses = address_.isWorthGuessing(places);
    if (!guesses && g_.job.allows(Optimisation::AllLanesOn)) {  // Otherwise code size comes first.
      return joinChunks([&](unsigned first) {
        return gatherChunk(places, g_.elementAt(indices, indexType, g_.getInt32(first)),
                           g_.bitsAt(g_.mask, first, g_.chunkLanes));
      });
    }
    Fields results(address_.fields);
    for (Value*& result : results) result = g_.scratch();
    forEachChunk(g_, [&](Value* first, Value* bits) {
      const auto keep = [&](const Fields& fields) {
        for (auto [field, result] : zip(fields, results)) {
          g_.storeUnaligned(field, g_.elementAt(result, type_, first));
        }
      };
      const auto each = [&] {
        keep(gatherChunk(places, g_.elementAt(indices, indexType, first), bits));
      };
      if (!guesses) return each();
      const Guess guess = address_.guess(places, indices, first, bits);
      g_.when(
          guess.holds, [&] { keep(loadSpan(guess.start, g_.chunkLanes, int(address_.fields))); },
          each);
    });
    for (Value*& result : results)
      result = g_.loadUnaligned(FixedVectorType::get(type_, g_.width), result);
    return results;
  }

  Group& g_;
  Address& address_;
  Type* type_;
};

}  // namespace

Lanes emitLoad(Group& g, const CallInst& call, ArrayRef<Lanes> operands) {
  Address address(g, call, operands);
  Lanes loaded = Loader(g, address).load();
  if (address.access.ordered) g.CreateFence(AtomicOrdering::Acquire);
  loaded.type = call.getType();
  return loaded;
}

void emitPrefetch(Group& g, const CallInst& call, ArrayRef<Lanes> operands) {
  constexpr std::int64_t kLineBytes = 64;
  const SaveAndRestore<Value*> everyLane(g.mask, g.allLanes());
  Address address(g, call, operands);
  for (unsigned row = 0; row < g.width && address.rowLanes != 0; row += address.rowLanes) {
    Value* start = address.rowStart(row);
    for (std::int64_t offset = 0; offset < address.stride * address.rowLanes;
         offset += kLineBytes) {
      g.CreateIntrinsic(
          Intrinsic::prefetch, {g.getPtrTy()},
          {g.CreatePtrAdd(start, g.getInt64(offset)), g.getInt32(0), g.getInt32(3), g.getInt32(1)});
    }
  }
}

}  // namespace heddle::codegen
