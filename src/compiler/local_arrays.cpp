// A local array can live in registers only if every index is a constant. LLVM limits unrolling by
// code size alone, so a loop whose counter indexes such an array is marked to be unrolled in full,
// as if it had `#pragma unroll`:
//
//   unsigned w[16];
//   for (int i = 0; i < 80; ++i) w[i & 15] = mix(w[(i + 2) & 15]);
#include "compiler/local_arrays.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace heddle::compiler {
namespace {

constexpr std::uint64_t kLargestArrayBytes = 256;  // A GPU's thread has about 1 KB of registers.
constexpr std::uint64_t kMostUnrolledInstructions = 6000;

// Whether a value is a constant in each copy of the loop's body.
bool followsCounter(llvm::Value* value, const llvm::Loop& loop, llvm::ScalarEvolution& evolution,
                    unsigned depth = 0) {
  if (llvm::isa<llvm::ConstantInt>(value)) return true;
  const auto* step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr || step->getType()->isVectorTy() || depth > llvm::MaxAnalysisRecursionDepth) {
    return false;
  }
  if (llvm::isa<llvm::PHINode>(step) && step->getType()->isIntegerTy()) {
    const auto* counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(value));
    return counter != nullptr && counter->getLoop() == &loop &&
           llvm::all_of(counter->operands(), llvm::IsaPred<llvm::SCEVConstant>);
  }
  return llvm::isa<llvm::BinaryOperator, llvm::CastInst>(step) &&
         llvm::all_of(step->operands(), [&](llvm::Value* operand) {
           return followsCounter(operand, loop, evolution, depth + 1);
         });
}

bool isInSmallLocalArray(const llvm::GetElementPtrInst& address) {
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(&address));
  const auto bytes =
      local != nullptr ? local->getAllocationSize(address.getDataLayout()) : std::nullopt;
  return bytes && *bytes <= kLargestArrayBytes;
}

bool freesLocalArray(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  const std::uint64_t trips = evolution.getSmallConstantTripCount(&loop);
  if (trips == 0 || !loop.isInnermost()) return false;
  std::uint64_t size = 0;
  bool indexes = false;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    size += block->size();
    for (const llvm::Instruction& instruction : *block) {
      const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
      if (address == nullptr || !isInSmallLocalArray(*address)) continue;
      indexes = true;
      for (llvm::Value* index : address->indices()) {
        if (!followsCounter(index, loop, evolution)) return false;
      }
    }
  }
  return indexes && size * trips <= kMostUnrolledInstructions;
}

struct UnrollOverLocalArrays : llvm::PassInfoMixin<UnrollOverLocalArrays> {
  static llvm::PreservedAnalyses run(llvm::Loop& loop, llvm::LoopAnalysisManager& /*manager*/,
                                     llvm::LoopStandardAnalysisResults& analyses,
                                     llvm::LPMUpdater& /*updater*/) {
    if (llvm::hasUnrollTransformation(&loop) == llvm::TM_Unspecified &&
        freesLocalArray(loop, analyses.SE)) {
      llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.full", 1);
    }
    return llvm::PreservedAnalyses::all();
  }
};

}  // namespace

void addLocalArrayUnrolling(llvm::PassBuilder& builder) {
  builder.registerLateLoopOptimizationsEPCallback(
      [](llvm::LoopPassManager& passes, llvm::OptimizationLevel /*level*/) {
        passes.addPass(UnrollOverLocalArrays());
      });
}

}  // namespace heddle::compiler
