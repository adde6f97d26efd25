// LLVM takes an mma for one cheap instruction, so `#pragma unroll` on a tiled product's loop over k
// can make thousands of them. Each is a hundred or more for the CPU device to compile, and a GPU
// gains nothing, since the barrier in the loop keeps the trips apart anyway.
#include "compiler/product_loops.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Passes/PassBuilder.h>

namespace heddle::compiler {
namespace {

constexpr std::uint64_t kMostUnrolledProducts = 256;
constexpr unsigned kCopiesOfUnknownCount = 8;  // What LLVM makes if it doesn't know the trips.

bool unrollsTooFar(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  std::uint64_t products = 0;
  bool hasBarrier = false;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr) continue;
      const llvm::Value* callee = call->getCalledOperand();
      hasBarrier |= callee->getName().starts_with("llvm.nvvm.barrier");
      const auto* text = llvm::dyn_cast<llvm::InlineAsm>(callee);
      const llvm::StringRef name = callee->getName();
      products += text != nullptr ? text->getAsmString().contains("mma.s")
                                  : name.starts_with("llvm.nvvm.") && name.contains(".mma.");
    }
  }
  const unsigned trips = evolution.getSmallConstantTripCount(&loop);
  return hasBarrier &&
         products * (trips != 0 ? trips : kCopiesOfUnknownCount) > kMostUnrolledProducts;
}

struct LimitProductLoops : llvm::PassInfoMixin<LimitProductLoops> {
  static llvm::PreservedAnalyses run(llvm::Loop& loop, llvm::LoopAnalysisManager& /*manager*/,
                                     llvm::LoopStandardAnalysisResults& analyses,
                                     llvm::LPMUpdater& /*updater*/) {
    if (unrollsTooFar(loop, analyses.SE)) loop.setLoopAlreadyUnrolled();
    return llvm::PreservedAnalyses::all();
  }
};

}  // namespace

void addProductLoopLimit(llvm::PassBuilder& builder) {
  builder.registerLateLoopOptimizationsEPCallback(
      [](llvm::LoopPassManager& passes, llvm::OptimizationLevel /*level*/) {
        passes.addPass(LimitProductLoops());
      });
}

}  // namespace heddle::compiler
