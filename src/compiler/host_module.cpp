// Clang gives a host module a constructor that registers its kernels and variables with the
// runtime. This file adjusts that code for Heddle's container and for __managed__ variables.
#include "compiler/host_module.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/failure.h"
#include "compiler/frontend.h"

namespace heddle::compiler {
namespace {

constexpr llvm::StringRef kPlaceholder = "heddle.container";
constexpr unsigned kContainerField = 2;         // Of ptx::ContainerHandle.
constexpr int kFirstConstructorPriority = 101;  // Lower ones belong to the C library.

// A managed variable's address is known only at run time, so the host reaches it through a
// pointer that registration sets:  store 5, @total  becomes  store 5, (load @total.managed).
llvm::Error redirectManagedVariable(llvm::GlobalVariable& variable) {
  llvm::Module& module = *variable.getParent();
  llvm::PointerType* pointerType = variable.getType();
  auto* pointer = new llvm::GlobalVariable(
      module, pointerType, /*isConstant=*/false, variable.getLinkage(),
      variable.isDeclaration() ? nullptr : llvm::ConstantPointerNull::get(pointerType),
      variable.getName() + ".managed");

  llvm::convertUsersOfConstantsToInstructions({&variable});
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr) {
      return failure(module.getSourceFileName() + ": the address of the __managed__ variable '" +
                     llvm::demangle(variable.getName()) +
                     "' is not a constant, so it can't initialise a static variable");
    }
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call != nullptr && call->getCalledOperand()->getName() == "__cudaRegisterVar") {
      call->setCalledFunction(
          module.getOrInsertFunction("__cudaRegisterManagedVar", call->getFunctionType()));
      use.set(pointer);
      continue;
    }
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(user)) {
      user = phi->getIncomingBlock(use)->getTerminator();
    }
    use.set(llvm::IRBuilder<>(user).CreateLoad(pointerType, pointer));
  }
  variable.eraseFromParent();
  return llvm::Error::success();
}

llvm::Error redirectManagedVariables(llvm::Module& module) {
  std::vector<llvm::GlobalVariable*> managed;
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.hasAttribute(kManagedAttribute)) managed.push_back(&variable);
  }
  if (managed.empty()) return llvm::Error::success();
  if (llvm::GlobalVariable* notes = module.getNamedGlobal("llvm.global.annotations")) {
    notes->eraseFromParent();
  }
  for (llvm::GlobalVariable* variable : managed) {
    variable->removeDeadConstantUsers();
    if (auto error = redirectManagedVariable(*variable)) return error;
  }
  return llvm::Error::success();
}

// The constructors of the user's global objects may launch kernels.
void registerFirst(llvm::Module& module) {
  llvm::transformGlobalCtors(module, [](llvm::Constant* entry) {
    llvm::Constant* function = entry->getAggregateElement(1);
    if (function->getName() != "__cuda_module_ctor") return entry;
    return llvm::ConstantStruct::get(
        llvm::cast<llvm::StructType>(entry->getType()),
        llvm::ConstantInt::get(entry->getAggregateElement(0U)->getType(),
                               kFirstConstructorPriority),
        function, entry->getAggregateElement(2));
  });
}

// NVIDIA's runtime would link with the object, and then find no kernel in it. This reference makes
// that link fail, with the symbol's name as the explanation.
void requireOwnRuntime(llvm::Module& module) {
  llvm::Constant* marker = module.getOrInsertGlobal("heddle_needs_its_own_libcudart_not_NVIDIAs",
                                                    llvm::Type::getInt8Ty(module.getContext()));
  llvm::appendToUsed(module,
                     {new llvm::GlobalVariable(module, marker->getType(), /*isConstant=*/true,
                                               llvm::GlobalValue::PrivateLinkage, marker)});
}

}  // namespace

llvm::Error prepareHostModule(llvm::Module& module, llvm::StringRef moduleId) {
  if (llvm::GlobalVariable* handle = module.getNamedGlobal("__cuda_fatbin_wrapper")) {
    handle->setSection("");
    auto* placeholder = llvm::cast<llvm::GlobalVariable>(
        handle->getInitializer()->getAggregateElement(kContainerField));
    placeholder->setName(kPlaceholder);
    placeholder->setInitializer(nullptr);
    placeholder->setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  for (llvm::Function& function : module) {
    if (function.getName().starts_with("__cudaRegisterLinkedBinary")) {
      function.setName(kRegisterLinkedPrefix + moduleId);
    }
  }
  // This is for NVIDIA's device link, and would clash if one source were compiled twice.
  for (llvm::GlobalAlias& alias : module.aliases()) {
    if (alias.getName().starts_with("__fatbinwrap"))
      alias.setLinkage(llvm::GlobalValue::PrivateLinkage);
  }
  registerFirst(module);
  return redirectManagedVariables(module);
}

void embedContainer(llvm::Module& module, llvm::StringRef container) {
  llvm::GlobalVariable* placeholder = module.getNamedGlobal(kPlaceholder);
  if (placeholder == nullptr) return;  // The source has no kernels and no device variables.
  placeholder->replaceInitializer(
      llvm::ConstantDataArray::getString(module.getContext(), container, /*AddNull=*/false));
  placeholder->setLinkage(llvm::GlobalValue::PrivateLinkage);
  placeholder->setSection(kContainerSection);
  placeholder->setAlignment(llvm::Align(8));
  requireOwnRuntime(module);
}

}  // namespace heddle::compiler
