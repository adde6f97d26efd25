// Clang has already parsed each expression and instantiated what it names, so only the variable's
// initial value is left to read.
#include "compiler/name_expressions.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace heddle::compiler {

void lowerNameExpressions(llvm::Module& module, Report& report) {
  for (unsigned index = 0;; ++index) {
    const std::string number = std::to_string(index);
    llvm::GlobalVariable* holder = module.getNamedGlobal("__heddle_name_" + number);
    if (holder == nullptr || !holder->hasInitializer()) return;
    auto* named = llvm::dyn_cast<llvm::GlobalObject>(holder->getInitializer()->stripPointerCasts());
    if (named == nullptr || named->isDeclaration()) {
      report.addError("name expression " + number +
                      " is not the address of a kernel, or of a __device__ or __constant__ "
                      "variable, that the source defines");
      continue;
    }
    if (named->isDiscardableIfUnused()) named->setLinkage(llvm::GlobalValue::WeakODRLinkage);
    if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(named)) {
      variable->setExternallyInitialized(true);
    }
    module.appendModuleInlineAsm(("// heddle.name " + number + " " + named->getName()).str());
    llvm::removeFromUsedLists(module, [&](const llvm::Constant* used) { return used == holder; });
    holder->removeDeadConstantUsers();
    holder->eraseFromParent();
  }
}

}  // namespace heddle::compiler
