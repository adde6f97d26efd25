// Clang has already parsed each name expression and instantiated what it names, so only the
// holder's initial value is left to read.
#include "compiler/name_expressions.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/device_checks.h"

namespace heddle::compiler {

void keepStaticVariables(llvm::Module& module) {
  llvm::SmallVector<llvm::GlobalValue*> kept;
  for (llvm::GlobalVariable& variable : module.globals()) {
    // `static __device__ int total` is _ZL5total. Clang marks all __constant__ data as constant.
    llvm::StringRef name = variable.getName();
    unsigned length = 0;
    if (!name.consume_front("_ZL") || name.consumeInteger(10, length) || length != name.size() ||
        variable.getAddressSpace() == kSharedAddressSpace ||
        (variable.isConstant() && variable.getAddressSpace() != kConstantAddressSpace)) {
      continue;
    }
    variable.setName(name.str());
    variable.setExternallyInitialized(true);
    kept.push_back(&variable);
  }
  if (!kept.empty()) llvm::appendToCompilerUsed(module, kept);
}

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
