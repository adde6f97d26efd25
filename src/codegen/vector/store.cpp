// Stores. Where lanes share an address, the last of them wins.
//
// A CPU without mask registers is slow at masked stores. Shared and local memory belong to one
// worker, so there the old values are blended in. Elsewhere the lanes that run are copied.
#include <llvm/Analysis/VectorUtils.h>

#include "codegen/vector/address.h"

namespace heddle::codegen {
namespace {

class Storer {
 public:
  Storer(Group& g, Address& address, ArrayRef<Lanes> values)
      : g_(g), address_(address), values_(values) {}

  void store() {
    if (address_.isUniform()) return storeLast();
    for (const Lanes& value : values_) vectors_.push_back(g_.vectorOf(value));
    const unsigned rowLanes = address_.rowLanes;
    const bool isDense = address_.stride == address_.laneBytes();
    const bool isSpaced = address_.access.isPrivate() && address_.fields == 1 &&
                          address_.stride > 0 && address_.stride <= 4 * address_.fieldBytes &&
                          address_.stride % address_.fieldBytes == 0;
    if (rowLanes == 0 || (!isDense && !isSpaced && !g_.isFull()))
      return rowLanes == g_.width ? storeEachStrided() : scatter();
    for (unsigned row = 0; row < g_.width; row += rowLanes) {
      isDense ? storeDense(row) : isSpaced ? storeSpaced(row) : storeStrided(row);
    }
  }

 private:
  void write(Value* value, Value* pointer, std::uint64_t offset = 0) {
    Value* place = g_.CreatePtrAdd(pointer, g_.getInt64(offset));
    g_.CreateAlignedStore(value, place, Align(1), address_.access.ordered);
  }

  void storeLast() {
    Value* start = address_.rowStart(0);
    for (auto [field, value] : enumerate(values_)) {
      write(LaneReader(g_, value).at(g_.highestBit(g_.mask)), start, field * address_.fieldBytes);
    }
  }

  // The fields of some lanes, as they lie in memory.
  Value* interleave(unsigned first, unsigned lanes) {
    const unsigned piece = vectors_.size() == 1 ? lanes : std::min(lanes, g_.chunkLanes);
    SmallVector<Value*> pieces;
    for (unsigned lane = first; lane < first + lanes; lane += piece) {
      SmallVector<Value*> fields;
      for (Value* vector : vectors_) fields.push_back(g_.slice(vector, lane, piece));
      if (fields.size() == 4 && address_.suitsQuarters(piece)) {
        const auto rows = transposeQuarters(g_, fields);
        for (const unsigned own : seq(piece))
          pieces.push_back(g_.slice(rows[own % 4], own / 4 * 4, 4));
      } else if (fields.size() > 1) {
        pieces.push_back(
            g_.CreateShuffleVector(g_.join(fields), createInterleaveMask(piece, fields.size())));
      } else {
        pieces.push_back(fields[0]);
      }
    }
    return g_.join(pieces);
  }

  Value* fieldMask(Value* bits) {
    const unsigned lanes = bits->getType()->getIntegerBitWidth();
    Value* conditions = g_.unpackBits(bits);
    if (address_.fields == 1) return conditions;
    return g_.CreateShuffleVector(conditions, createReplicatedMask(address_.fields, lanes));
  }

  [[nodiscard]] bool masksInHardware() const {
    return g_.machine.hasMaskRegisters ||
           (g_.machine.hasFastMaskedStore && address_.fieldBytes >= 4);
  }

  void blendInto(Value* start, Value* data, Value* bits) {
    write(g_.CreateSelect(fieldMask(bits), data, g_.loadUnaligned(data->getType(), start)), start);
  }

  void storeDense(unsigned row) {
    Value* data = interleave(row, address_.rowLanes);
    if (g_.isFull()) return write(data, address_.rowStart(row));
    Value* bits = g_.bitsAt(g_.mask, row, address_.rowLanes);
    // A later load can take its value straight from a plain store, but not from a masked one.
    if (address_.access.isPrivate()) return blendInto(address_.safeRowStart(row), data, bits);
    if (masksInHardware()) {
      g_.CreateMaskedStore(data, address_.safeRowStart(row), Align(1), fieldMask(bits));
      return;
    }
    Value* start = address_.rowStart(row);
    if (address_.rowLanes == g_.width) return copyLanes(start, data, bits);
    g_.when(
        g_.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType())),
        [&] { write(data, start); },
        [&] { g_.when(g_.CreateIsNotNull(bits), [&] { copyLanes(start, data, bits); }); });
  }

  // Lanes that run side by side go in vectors, the last of which may overlap the one before.
  void copyLanes(Value* start, Value* data, Value* bits) {
    if (staging_ == nullptr) staging_ = g_.scratch();
    g_.storeUnaligned(data, staging_);
    const auto copy = [&](Value* lane, unsigned lanes) {
      Value* offset =
          g_.CreateMul(g_.CreateZExt(lane, g_.getInt64Ty()), g_.getInt64(address_.laneBytes()));
      Type* type = FixedVectorType::get(address_.type, lanes * address_.fields);
      write(g_.loadUnaligned(type, g_.CreatePtrAdd(staging_, offset)),
            g_.CreatePtrAdd(start, offset));
    };
    const auto oneByOne = [&] { g_.forEachBit(bits, [&](Value* lane) { copy(lane, 1); }); };
    const unsigned unit = std::min(g_.chunkLanes, address_.rowLanes / 2);
    if (unit < 4) return oneByOne();

    Value* first = g_.lowestBit(bits);
    Value* run =
        g_.CreateLShr(g_.CreateZExt(bits, g_.getInt64Ty()), g_.CreateZExt(first, g_.getInt64Ty()));
    Value* unbroken = g_.CreateIsNull(g_.CreateAnd(run, g_.CreateAdd(run, g_.getInt64(1))));
    Value* isLong = g_.CreateICmpUGE(run, g_.getInt64(maxUIntN(unit)));
    g_.when(
        g_.CreateAnd(unbroken, isLong),
        [&] {
          Value* last = g_.CreateSub(g_.highestBit(bits), g_.getInt32(unit - 1));
          for (unsigned lane = 0; lane < address_.rowLanes; lane += unit) {
            Value* from = g_.CreateBinaryIntrinsic(Intrinsic::smax, g_.getInt32(lane), first);
            copy(g_.CreateBinaryIntrinsic(Intrinsic::smin, from, last), unit);
          }
        },
        oneByOne);
  }

  // The gaps between the lanes keep what they hold.
  void storeSpaced(unsigned row) {
    const unsigned lanes = address_.rowLanes;
    const unsigned spacing = address_.stride / address_.fieldBytes;
    SmallVector<int> owners;
    for (const unsigned place : seq(lanes * spacing))
      owners.push_back(int(place % spacing == 0 ? place / spacing : lanes));
    Value* runs = g_.unpackBits(g_.bitsAt(g_.mask, row, lanes));
    Value* written = g_.CreateShuffleVector(runs, Constant::getNullValue(runs->getType()), owners);
    Value* data = g_.CreateShuffleVector(g_.slice(vectors_[0], row, lanes),
                                         createReplicatedMask(spacing, lanes));
    Value* start = address_.safeRowStart(row);
    write(g_.CreateSelect(written, data, g_.loadUnaligned(data->getType(), start)), start);
  }

  void storeStrided(unsigned row) {
    const unsigned lanes = address_.rowLanes;
    Value* start = address_.rowStart(row);
    Value* data = interleave(row, lanes);
    if (address_.stride == -std::int64_t(address_.fieldBytes) && address_.fields == 1) {
      return write(g_.CreateVectorReverse(data), start, address_.stride * (lanes - 1));
    }
    for (const unsigned lane : seq(address_.stride == 0 ? lanes - 1 : 0, lanes)) {
      Value* own = address_.fields == 1 ? g_.CreateExtractElement(data, lane)
                                        : g_.slice(data, lane * address_.fields, address_.fields);
      write(own, start, std::uint64_t(address_.stride) * lane);
    }
  }

  void storeEachStrided() {
    Value* start = address_.rowStart(0);
    Value* data = g_.spill(interleave(0, g_.width));
    Type* structure = FixedVectorType::get(address_.type, address_.fields);
    g_.forEachLane([&](Value* lane) {
      Value* offset =
          g_.CreateMul(g_.CreateZExt(lane, g_.getInt64Ty()), g_.getInt64(address_.stride));
      Value* own = g_.elementAt(data, ArrayType::get(address_.type, address_.fields), lane);
      write(g_.loadUnaligned(structure, own), g_.CreatePtrAdd(start, offset));
    });
  }

  void scatter() {
    const Scattered places = address_.scattered();
    Type* indexType = places.indices.type;
    Value* indices = g_.spill(g_.vectorOf(places.indices), "scatter");
    Value* data = g_.spill(interleave(0, g_.width));
    const auto dataAt = [&](Value* lane, unsigned lanes) {
      const unsigned length = lanes * address_.fields;
      Value* place = g_.elementAt(data, ArrayType::get(address_.type, address_.fields), lane);
      return g_.CreateAlignedLoad(
          length == 1 ? address_.type : FixedVectorType::get(address_.type, length), place,
          Align(1), length == 1);
    };
    const auto storeLane = [&](Value* lane) {
      Value* index = g_.CreateLoad(indexType, g_.elementAt(indices, indexType, lane), true);
      Value* pointer = places.pointerAt(g_, index);
      write(dataAt(lane, 1), pointer);
    };
    if (!address_.isWorthGuessing(places)) return g_.forEachLane(storeLane, true);

    forEachChunk(g_, [&](Value* first, Value* bits) {
      const auto storeOwn = [&](Value* lane) {
        storeLane(g_.CreateAdd(first, lane, "", true, true));
      };
      const Guess guess = address_.guess(places, indices, first, bits);
      const bool blends = !g_.isFull() && address_.access.isPrivate();
      Value* complete =
          blends ? g_.getTrue() : g_.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType()));
      g_.when(
          g_.CreateAnd(guess.holds, complete),
          [&] {
            Value* chunk = dataAt(first, g_.chunkLanes);
            blends ? blendInto(guess.start, chunk, bits) : write(chunk, guess.start);
          },
          [&] {
            if (!g_.isFull()) return g_.forEachBit(bits, storeOwn);
            for (const unsigned lane : seq(g_.chunkLanes)) storeOwn(g_.getInt32(lane));
          });
    });
  }

  Group& g_;
  Address& address_;
  ArrayRef<Lanes> values_;
  SmallVector<Value*, 4> vectors_;
  Value* staging_ = nullptr;
};

}  // namespace

void emitStore(Group& g, const CallInst& call, ArrayRef<Lanes> operands) {
  Address address(g, call, operands);
  if (address.access.ordered) g.CreateFence(AtomicOrdering::Release);
  Storer(g, address, operands.drop_front(Access::kFirstValueOperand)).store();
}

}  // namespace heddle::codegen
