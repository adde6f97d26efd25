// Chooses how many lanes to run together, by estimating the cycles that a thread costs at each
// width.
//
// Wider groups spread the scalar work over more lanes and keep more vectors in flight, which hides
// latency. But they spill registers, and wait longer for their slowest lane. Code that is mostly
// gathers in loops of uneven length is best left scalar. The figures are rough ones for a recent
// x86 core; only their ratios matter.
#include <llvm/IR/ProfDataUtils.h>

#include <cmath>

#include "codegen/primitives.h"
#include "codegen/schedule/schedules.h"

namespace heddle::codegen {
namespace {

constexpr unsigned kMaxWidth = 64;
constexpr double kTrips = 16;  // Of any loop.
constexpr double kScalarCycles = 0.3;
constexpr double kVectorCycles = 0.4;
constexpr double kSpillCycles = 0.27;
constexpr double kMispredictCycles = 16;
constexpr double kGuessHolds = 0.95;
constexpr double kRare = 0.03;
constexpr double kVectorsWorthDoubling = 25000;
constexpr double kDecodedInstructions = 3000;  // What a core's cache of them holds.

bool isSlow(const Instruction& value) {
  using namespace PatternMatch;
  return value.getOpcode() == Instruction::FDiv || primitiveOf(&value) == Primitive::Divide ||
         match(&value, m_Sqrt(m_Value()));
}

bool isFree(const Instruction& value) {
  return isa<BitCastInst, FreezeInst, PHINode, ExtractValueInst, ReturnInst>(value) ||
         isThreadConstant(primitiveOf(&value));
}

double latencyOf(const Instruction& value) {
  if (isFree(value)) return 0;
  if (isSlow(value)) return 13;
  const bool isArithmetic = value.getType()->isFloatingPointTy() && !isa<SelectInst>(value);
  return isArithmetic || value.getOpcode() == Instruction::Mul || Access::is(&value) ? 5 : 1.5;
}

// In 32-bit words.
unsigned sizeOf(const Value& value) {
  if (Access::is(&value))
    return divideCeil(accessedType(cast<CallInst>(value))->getScalarSizeInBits(), 32);
  const Type* type =
      isa<CmpInst>(value) ? cast<CmpInst>(value).getOperand(0)->getType() : value.getType();
  return type->getScalarSizeInBits() > 32 ? 2 : 1;
}

// What does not depend on the width.
class Profile {
 public:
  Profile(const Flow& flow, const Divergence& warp) : flow_(flow), warp_(warp) {
    for (const BasicBlock* block : flow.blocks) {
      for (const Instruction& value : *block) {
        const bool isSource =
            Access::is(&value) || isa<PHINode>(value) || value.getType()->isFloatingPointTy();
        const bool inherits =
            any_of(dataOperands(value), [&](const Value* x) { return erratic_.contains(x); });
        if (warp.shapeOf(&value).isVarying() && (isSource || inherits)) erratic_.insert(&value);
        const bool readsData =
            any_of(dataOperands(value), [&](const Value* x) { return data_.contains(x); });
        if (warp.shapeOf(&value).isVarying() && (Access::is(&value) || readsData))
          data_.insert(&value);
      }
    }
    findBodies();
  }

  // Whether neighbouring lanes often disagree at the end of a block.
  [[nodiscard]] bool isErratic(const BasicBlock& block) const {
    return warp_.diverges(block) && erratic_.contains(block.getTerminator()->getOperand(0));
  }

  // Neighbours agree least about what each has read for itself.
  [[nodiscard]] bool dependsOnData(const BasicBlock& block) const {
    return data_.contains(block.getTerminator()->getOperand(0));
  }

  [[nodiscard]] bool isErratic(const Instruction& value) const { return erratic_.contains(&value); }

  [[nodiscard]] const auto& bodies() const { return bodies_; }

  // How often each block runs for each trip of its loop. `bothWays` is for erratic branches.
  [[nodiscard]] std::vector<double> chances(bool bothWays) const {
    std::vector<double> chances(flow_.blocks.size());
    DenseMap<const Loop*, double> entered;
    chances[0] = 1;
    for (auto [place, block] : enumerate(flow_.blocks)) {
      const Loop* loop = flow_.loops.getLoopFor(block);
      if (flow_.loops.isLoopHeader(block)) entered[loop] = std::exchange(chances[place], 1);
      chances[place] = std::min(chances[place], 1.0);
      for (auto [index, next] : enumerate(successors(block))) {
        double& chance = chances[flow_.placeOf(next)];
        if (flow_.placeOf(next) <= place) continue;
        if (loop != nullptr && !loop->contains(next)) {
          chance = std::max(chance, entered[loop]);
        } else {
          chance += chances[place] * edgeChance(*block, index, bothWays);
        }
      }
    }
    return chances;
  }

  // The cycles that one trip takes however little work it is.
  [[nodiscard]] double latency(const Loop* loop, bool isVector) const {
    constexpr double kGatherLatency = 25;
    // A core starts on the next trip before this one ends, if it can see that far.
    const double exposed = std::min(1.0, double(bodies_.lookup(loop).size()) / 120);
    struct Depth {
      double any = 0;
      double carried = -1e9;  // From the values that the trip before has left.
    };
    DenseMap<const Value*, Depth> depths;
    double longest = 0;
    for (const Instruction* value : bodies_.lookup(loop)) {
      const bool isCarried =
          loop != nullptr && isa<PHINode>(value) && value->getParent() == loop->getHeader();
      Depth depth{0, isCarried ? 0 : -1e9};
      for (const Value* operand : dataOperands(*value)) {
        depth.any = std::max(depth.any, depths.lookup(operand).any);
        depth.carried = std::max(depth.carried, depths.lookup(operand).carried);
      }
      if (warp_.shapeOf(value).isVarying())
        depth = {depth.any + latencyOf(*value), depth.carried + latencyOf(*value)};
      const bool chases =
          Access::is(value) && data_.contains(value->getOperand(Access::kIndexOperand));
      if (chases) depth.carried += isVector ? kGatherLatency : kGatherLatency / 4;
      depths[value] = depth;
      longest = std::max(longest, depth.any * exposed);
    }
    if (loop == nullptr) return longest;
    for (const PHINode& phi : loop->getHeader()->phis()) {
      if (!warp_.shapeOf(&phi).isVarying()) continue;
      longest = std::max(longest,
                         depths.lookup(phi.getIncomingValueForBlock(loop->getLoopLatch())).carried);
    }
    return longest;
  }

  // The most words of varying values that a trip needs at one time.
  [[nodiscard]] unsigned pressure(const Loop* loop) const {
    const auto body = bodies_.lookup(loop);
    DenseSet<const Value*> live;
    unsigned words = 0;
    const auto use = [&](const Value* value) {
      if (warp_.shapeOf(value).isVarying() && !value->getType()->isIntegerTy(1) &&
          live.insert(value).second)
        words += sizeOf(*value);
    };
    if (loop != nullptr) {
      for (const PHINode& phi : loop->getHeader()->phis())
        use(phi.getIncomingValueForBlock(loop->getLoopLatch()));
    }
    unsigned most = words;
    for (const Instruction* value : reverse(body)) {
      if (live.erase(value)) words -= sizeOf(*value);
      if (isa<PHINode>(value)) continue;
      for (const Value* operand : dataOperands(*value)) use(operand);
      most = std::max(most, words);
    }
    return most;
  }

 private:
  // Leaves out what seldom runs.
  void findBodies() {
    const std::vector<double> perTrip = chances(true);
    for (auto [place, block] : enumerate(flow_.blocks)) {
      auto& body = bodies_[flow_.loops.getLoopFor(block)];
      if (perTrip[place] > kRare) append_range(body, make_pointer_range(*block));
    }
  }

  [[nodiscard]] double edgeChance(const BasicBlock& block, size_t index, bool bothWays) const {
    const Instruction& branch = *block.getTerminator();
    if (branchesOnGuess(branch)) return index == 0 ? kGuessHolds : 1 - kGuessHolds;
    if (branch.getNumSuccessors() == 1) return 1;
    if (SmallVector<std::uint32_t, 2> weights; extractBranchWeights(branch, weights)) {
      return double(weights[index]) / (double(weights[0]) + weights[1]);
    }
    const Loop* loop = flow_.loops.getLoopFor(&block);
    if (loop != nullptr && loop->isLoopExiting(&block)) return 1;
    if (isErratic(block)) return bothWays ? 0.9 : 0.5;
    // The side that comes first is mostly the body of a guard, and the other what follows it.
    return flow_.placeOf(branch.getSuccessor(index)) < flow_.placeOf(branch.getSuccessor(1 - index))
               ? 0.8
               : 0.2;
  }

  const Flow& flow_;
  const Divergence& warp_;
  DenseSet<const Value*> erratic_;
  DenseSet<const Value*> data_;
  MapVector<const Loop*, SmallVector<const Instruction*, 0>> bodies_;
};

class Estimate {
 public:
  Estimate(const Machine& machine, const Flow& flow, const Profile& profile,
           const ThreadLayout& layout, unsigned width)
      : machine_(machine),
        flow_(flow),
        profile_(profile),
        shapes_(flow, width, Divergence::Scope::Group),
        width_(width),
        chunks_(std::max(1.0, 4.0 * width / machine.vectorBytes)),
        maskedShare_(layout.isPadded() ? std::min(1.0, double(width) / layout.rowThreads) : 0),
        chances_(profile.chances(width > 1)) {}

  // For one group.
  [[nodiscard]] double cycles() const {
    DenseMap<const Loop*, double> runs = {{nullptr, 1}};
    double total = 2;
    for (const auto& [loop, body] : profile_.bodies()) {
      if (loop != nullptr) {
        runs[loop] = runs.lookup(loop->getParentLoop()) *
                     chances_[flow_.placeOf(loop->getLoopPreheader())] * trips(*loop);
      }
      total += runs[loop] * cyclesOfTrip(loop, body);
    }
    return total;
  }

 private:
  // A group goes round until its last lane has finished.
  [[nodiscard]] double trips(const Loop& loop) const {
    double unevenness = 0;
    for (const BasicBlock* block : loop.blocks()) {
      if (!loop.isLoopExiting(block) || !profile_.isErratic(*block)) continue;
      unevenness = std::max(unevenness, profile_.dependsOnData(*block) ? 0.2 : 0.06);
    }
    return kTrips * (1 + unevenness * Log2_32(width_));
  }

  [[nodiscard]] double cyclesOfTrip(const Loop* loop, ArrayRef<const Instruction*> body) const {
    const double spilled =
        std::max(0.0, 1 - machine_.vectorRegisters / (chunks_ * (profile_.pressure(loop) + 1)));
    double work = 0;
    double instructions = 0;
    for (const Instruction* value : body) {
      const double chance = chances_[flow_.placeOf(value->getParent())];
      const double vectors =
          isFree(*value) || value->getType()->isIntegerTy(1) || !shapes_.shapeOf(value).isVarying()
              ? 0
              : chunks_ * sizeOf(*value);
      work += chance * (cyclesOf(*value) + spilled * kSpillCycles * vectors);
      instructions +=
          chance * (vectors * (1 + 2 * spilled) + (isScattered(*value) ? 5 * width_ : 0));
    }
    if (instructions > kDecodedInstructions)
      work *= 1 + 0.5 * std::log2(instructions / kDecodedInstructions);
    // Close to whichever is larger.
    return std::cbrt(std::pow(work, 3) + std::pow(profile_.latency(loop, width_ > 1), 3));
  }

  [[nodiscard]] double cyclesOf(const Instruction& value) const {
    if (value.isTerminator()) return cyclesOfBranch(*value.getParent());
    if (Access::is(&value)) return cyclesOfAccess(cast<CallInst>(value));
    // One call, which works on at least eight lanes.
    if (primitiveOf(&value) == Primitive::Texture) return 40 + 3 * std::max(width_, 8U);
    const Shape shape = shapes_.shapeOf(&value);
    if (isa<PHINode>(value) && shapes_.isJoin(flow_.placeOf(value.getParent())))
      return chunks_ * sizeOf(value);
    if (isFree(value) || value.getType()->isVoidTy()) return 0;
    if (!shape.isVarying()) return (isSlow(value) ? 4 : kScalarCycles) * width_ / shape.rowLanes;
    if (value.getType()->isIntegerTy(1) && !profile_.isErratic(value))
      return 2 * kScalarCycles * rowsIn(value);
    if (primitiveOf(&value) == Primitive::Service) return 20 * width_;
    if (isa<SExtInst, ZExtInst>(value) && value.getType()->isIntegerTy(64)) return chunks_;
    const bool isLongProduct = value.getOpcode() == Instruction::Mul && sizeOf(value) == 2;
    return chunks_ * sizeOf(value) * (isSlow(value) ? 4 : isLongProduct ? 2 : kVectorCycles);
  }

  [[nodiscard]] bool isScattered(const Instruction& value) const {
    return Access::is(&value) &&
           (shapes_.shapeOf(value.getOperand(Access::kBaseOperand)).isVarying() ||
            shapes_.shapeOf(value.getOperand(Access::kIndexOperand)).isVarying());
  }

  [[nodiscard]] double rowsIn(const Instruction& predicate) const {
    const Shape shape = shapes_.shapeOf(predicate.getOperand(0));
    return shape.isVarying() ? 1 : double(width_) / shape.rowLanes;
  }

  [[nodiscard]] double cyclesOfBranch(const BasicBlock& block) const {
    if (block.getTerminator()->getNumSuccessors() < 2) return 0;
    if (!profile_.isErratic(block)) return 1;
    if (width_ > 1) return 3 + chunks_;
    const Loop* loop = flow_.loops.getLoopFor(&block);
    if (loop != nullptr && loop->isLoopExiting(&block)) return 0.5 + 2 * kMispredictCycles / kTrips;
    return 0.5 + kMispredictCycles * (profile_.dependsOnData(block) ? 0.5 : 0.2);
  }

  [[nodiscard]] double cyclesOfAccess(const CallInst& call) const {
    const Access access = Access::of(call);
    const Shape base = shapes_.shapeOf(access.base);
    const Shape index = access.index != nullptr ? shapes_.shapeOf(access.index) : Shape{width_};
    const bool stores = primitiveOf(&call) != Primitive::Load;
    if (primitiveOf(&call) == Primitive::Atomic) {
      return base.isUniform(width_) && index.isUniform(width_)
                 ? 10 + width_
                 : (access.isPrivate() ? 2 : 10) * width_;
    }
    if (isScattered(call)) return chunks_ + (stores ? 2.0 : 1.4) * width_;
    const double rows = double(width_) / std::min(base.rowLanes, index.rowLanes);
    const std::uint64_t stride = AbsoluteValue(base.stride + index.stride * access.scale);
    if (stride == 0) return 0.5 * rows;
    if (stride > 4 * sizeOf(call)) return rows + 0.7 * width_;
    const double masking = maskedShare_ * rows * (stores && !access.isPrivate() ? 14 : 6);
    return 1.5 + 0.3 * rows + masking + (stores ? 1 : 0.5) * std::max(rows, chunks_ * sizeOf(call));
  }

  const Machine& machine_;
  const Flow& flow_;
  const Profile& profile_;
  const Divergence shapes_;
  const unsigned width_;
  const double chunks_;
  const double maskedShare_;  // Of the groups, those that have padding in them.
  const std::vector<double> chances_;
};

}  // namespace

unsigned chooseWidth(const Job& job, const Flow& flow, const ThreadLayout& layout) {
  const std::uint32_t threads = layout.threads();
  const Divergence warp(flow, kWarpLanes, Divergence::Scope::Group);
  const Profile profile(flow, warp);
  const unsigned size = flow.blocks[0]->getParent()->getInstructionCount();
  unsigned best = 1;
  double least = Estimate(job.machine, flow, profile, layout, 1).cycles();
  for (unsigned width = job.machine.vectorBytes / 4; width <= kMaxWidth; width *= 2) {
    const double used = threads != 0 ? double(threads) / divideCeil(threads, width) : width;
    const double cycles = Estimate(job.machine, flow, profile, layout, width).cycles() / used;
    // Wider code takes longer to compile, so it has to be clearly better.
    const double added = 4.0 * size * (width - best) / job.machine.vectorBytes;
    if (cycles * ((width > kWarpLanes ? 1.08 : 1.03) + added / kVectorsWorthDoubling) < least)
      std::tie(best, least) = std::pair(width, cycles);
  }
  return best;
}

}  // namespace heddle::codegen
