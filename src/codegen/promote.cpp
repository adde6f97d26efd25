#include "codegen/promote.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace heddle::codegen {
namespace {

// What is left of a variable's uses once each block has forwarded its own stores.
struct Uses {
  SmallVector<StoreInst*, 2> lastStores;
  SmallVector<LoadInst*, 2> firstLoads;
};

using Variables = MapVector<Value*, Uses>;

void forwardWithin(BasicBlock& block, Variables& variables) {
  for (Instruction& each : make_early_inc_range(block)) {
    auto* const variable = variables.find(getLoadStorePointerOperand(&each));
    if (variable == variables.end()) continue;
    Uses& uses = variable->second;
    const bool wasStored =
        !uses.lastStores.empty() && uses.lastStores.back()->getParent() == &block;
    if (auto* store = dyn_cast<StoreInst>(&each)) {
      if (wasStored) uses.lastStores.pop_back_val()->eraseFromParent();
      uses.lastStores.push_back(store);
    } else if (wasStored ||
               (!uses.firstLoads.empty() && uses.firstLoads.back()->getParent() == &block)) {
      each.replaceAllUsesWith(wasStored ? uses.lastStores.back()->getValueOperand()
                                        : uses.firstLoads.back());
      each.eraseFromParent();
    } else {
      uses.firstLoads.push_back(cast<LoadInst>(&each));
    }
  }
}

void promote(AllocaInst& variable, const Uses& uses, const DominatorTree& dominators) {
  SSAUpdater updater;
  updater.Initialize(variable.getAllocatedType(), "");
  SmallVector<StoreInst*, 2> definitions;
  for (StoreInst* store : uses.lastStores) {
    updater.AddAvailableValue(store->getParent(), store->getValueOperand());
    if (!isa<UndefValue>(store->getValueOperand())) definitions.push_back(store);
  }
  if (!updater.HasValueForBlock(variable.getParent())) {
    updater.AddAvailableValue(variable.getParent(), UndefValue::get(variable.getAllocatedType()));
  }
  SmallVector<WeakTrackingVH> values;
  for (LoadInst* load : uses.firstLoads) {
    BasicBlock* block = load->getParent();
    if (definitions.size() == 1 &&
        dominators.properlyDominates(definitions[0]->getParent(), block)) {
      values.emplace_back(definitions[0]->getValueOperand());
    } else {
      values.emplace_back(block->isEntryBlock() ? UndefValue::get(load->getType())
                                                : updater.GetValueInMiddleOfBlock(block));
    }
  }
  for (StoreInst* store : uses.lastStores) store->eraseFromParent();
  for (auto [load, value] : zip(uses.firstLoads, values)) {
    load->replaceAllUsesWith(value);
    load->eraseFromParent();
  }
  variable.eraseFromParent();
}

}  // namespace

void promoteVariables(Function& function) {
  EliminateUnreachableBlocks(function);
  Variables variables;
  for (Instruction& each : function.getEntryBlock()) {
    auto* variable = dyn_cast<AllocaInst>(&each);
    if (variable == nullptr) continue;
    const bool keepsItsType = all_of(variable->users(), [&](const User* user) {
      return isa<LoadInst, StoreInst>(user) &&
             getLoadStoreType(user) == variable->getAllocatedType();
    });
    if (keepsItsType && isAllocaPromotable(variable)) variables[variable];
  }
  for (BasicBlock& block : function) forwardWithin(block, variables);
  const DominatorTree dominators(function);
  for (const auto& [variable, uses] : variables)
    promote(*cast<AllocaInst>(variable), uses, dominators);
}

}  // namespace heddle::codegen
