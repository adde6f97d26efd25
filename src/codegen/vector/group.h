// Builds the code for a group of lanes that run in lockstep. The files beside this one give each
// scalar instruction its meaning for the whole group; a schedule decides which lanes run when.
#pragma once

#include "codegen/analysis/divergence.h"
#include "codegen/job.h"
#include "codegen/primitives.h"

namespace heddle::codegen {

// One scalar value, in all the lanes.
struct Lanes {
  Type* type = nullptr;
  Shape shape;
  // A base for each row, or one vector if the shape is varying. A structure has those of each
  // field in turn.
  SmallVector<Value*, 4> parts;
  // For a predicate, optional scalar tests that are cheaper than looking at the vector.
  Value* surelyAll = nullptr;
  Value* surelyNone = nullptr;
};

class Group : public IRBuilder<TargetFolder> {
 public:
  // `function` has no body yet, and takes the BlockContext first.
  Group(Function& function, const Job& job, const Divergence& shapes);

  const Job& job;
  const Machine& machine;
  const Divergence& shapes;
  const unsigned width;
  const unsigned chunkLanes;  // How many 32-bit lanes one of the CPU's vectors holds.

  // Set by the schedule.
  Value* mask = nullptr;  // A bit for each lane that runs. Never zero.
  Value* firstThread = nullptr;
  Value* blockX = nullptr;
  // Under the general schedule, collectives work on what the `present` lanes have posted.
  Value* posted = nullptr;
  Value* present = nullptr;

  AllocaInst* textureOperands = nullptr;  // Made on first use.

  Lanes emit(const Instruction& instruction, ArrayRef<Lanes> operands);

  // Values.
  [[nodiscard]] Lanes uniform(Value* scalar) const;
  Lanes constant(const Constant& value);
  // These two hold a predicate as <width x i1>.
  Lanes varying(Value* vector);
  Value* vectorOf(const Lanes& lanes);
  // `shape` must hold of the value.
  Lanes reshape(const Lanes& lanes, const Shape& shape);
  // The value of a lane, unless it is varying.
  Value* laneOf(const Lanes& lanes, unsigned lane);
  [[nodiscard]] Type* partType(Type* scalar, const Shape& shape) const;
  [[nodiscard]] unsigned partCount(const Shape& shape) const;

  // Masks.
  [[nodiscard]] bool isFull() const { return mask == allLanes(); }
  [[nodiscard]] Constant* allLanes() const;
  [[nodiscard]] Constant* noLanes() const;
  Value* bitsOf(const Lanes& predicate);
  Value* packBits(Value* conditions);
  Value* unpackBits(Value* bits);
  Value* bitsAt(Value* bits, unsigned first, unsigned count);
  Value* lowestBit(Value* bits);
  Value* highestBit(Value* bits);
  Value* blend(Value* bits, Value* chosen, Value* otherwise);

  // Vectors.
  Value* slice(Value* vector, unsigned first, unsigned count);
  Value* join(ArrayRef<Value*> vectors);
  Constant* steps(Type* scalar, unsigned count, std::int64_t stride);
  Value* convertLanes(Value* vector, Type* scalar, bool isSigned);

  // Control flow. Each leaves the builder after what it made.
  BasicBlock* newBlock(const Twine& name = "");
  void branchLikely(Value* condition, BasicBlock* likely, BasicBlock* unlikely);
  void when(Value* condition, function_ref<void()> body, function_ref<void()> otherwise = {});
  Value* choose(Value* condition, function_ref<Value*()> usual, function_ref<Value*()> otherwise);
  // `end` is above 0.
  void repeat(Value* end, unsigned step, function_ref<void(Value* at)> body);
  // `bits` is not zero.
  void forEachBit(Value* bits, function_ref<void(Value* bit)> body);
  // A short body is worth unrolling.
  void forEachLane(function_ref<void(Value* lane)> body, bool isShort = false);

  // Memory. Scratch space lasts until the next instruction is emitted.
  AllocaInst* newVariable(Type* type);
  Value* scratch();
  // `purpose` shows in dumps.
  Value* spill(Value* vector, StringRef purpose = "");
  Value* elementAt(Value* array, Type* type, Value* index);
  Value* loadUnaligned(Type* type, Value* pointer);
  void storeUnaligned(Value* value, Value* pointer);
  [[nodiscard]] Value* context() const;
  Value* contextField(Type* type, size_t offset);
  Value* parameter(Type* type, size_t offset);
  // Where a space's address 0 lies on the host.
  Value* originOf(ptx::Space space);
  // The host's pointer to an address, which is a scalar.
  Value* pointerTo(ptx::Space space, Value* address);
  Value* callService(ArrayRef<Value*> arguments);

 private:
  Value* loadOnce(Value* from, Type* type, size_t offset);

  Function& function_;
  Instruction* entryEnd_;
  DenseMap<std::tuple<Value*, Type*, size_t>, Value*> loadedOnce_;
  std::array<Value*, 8> origins_{};
  SmallVector<AllocaInst*> scratch_;
  unsigned scratchInUse_ = 0;
};

// Reads the lanes of a value one by one. It must be made before the loop that does so.
class LaneReader {
 public:
  LaneReader(Group& g, const Lanes& lanes);
  Value* at(Value* lane) const;

 private:
  Group& g_;
  Type* type_;
  Value* uniform_ = nullptr;
  Value* array_ = nullptr;
};

// Builds a vector from what `body` returns for each running lane.
Lanes mapLanes(Group& g, Type* type, function_ref<Value*(Value* lane)> body);

Lanes emitArithmetic(Group& g, const Instruction& instruction, ArrayRef<Lanes> operands);
// The larger or smaller of two floats, or the one that is not a NaN.
Value* chooseNumber(Group& g, bool wantsLarger, Value* a, Value* b);
void addShortcuts(Group& g, const Instruction& predicate, ArrayRef<Lanes> operands, Lanes& result);
Lanes emitDivide(Group& g, Instruction::BinaryOps operation, const Lanes& a, const Lanes& b);
Lanes emitLoad(Group& g, const CallInst& call, ArrayRef<Lanes> operands);
void emitPrefetch(Group& g, const CallInst& call, ArrayRef<Lanes> operands);
void emitStore(Group& g, const CallInst& call, ArrayRef<Lanes> operands);
Lanes emitSwizzled(Group& g, const CallInst& call, ArrayRef<Lanes> operands);
// In four vectors, transposes each square of four elements by four.
SmallVector<Value*, 4> transposeQuarters(Group& g, ArrayRef<Value*> rows);
Lanes emitAtomic(Group& g, const CallInst& call, ArrayRef<Lanes> operands);
Lanes emitObserve(Group& g, const CallInst& call, ArrayRef<Lanes> operands);
Lanes emitTexture(Group& g, const CallInst& call, ArrayRef<Lanes> operands);
Lanes emitCollective(Group& g, const CallInst& call, ArrayRef<Lanes> operands);
Lanes emitMultiply(Group& g, const CallInst& call, ArrayRef<Lanes> operands);
// Combines the lanes of `vector` that `bits` names. `reduction` is an Intrinsic::vector_reduce_*.
Value* reduceLanes(Group& g, Intrinsic::ID reduction, Value* vector, Value* bits);

}  // namespace heddle::codegen
