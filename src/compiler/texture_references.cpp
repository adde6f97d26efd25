#include "compiler/texture_references.h"

#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace heddle::compiler {
namespace {

bool namesReference(llvm::StringRef name) { return name == "texture" || name == "surface"; }

// Sema asks its external sources only about a name that it has failed to find.
class ReferenceNames : public clang::ExternalSemaSource {
 public:
  bool LookupUnqualified(clang::LookupResult& result, clang::Scope* /*scope*/) override {
    const clang::IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
    if (name == nullptr || !namesReference(name->getName()) || result.isForRedeclaration() ||
        result.getLookupKind() != clang::Sema::LookupOrdinaryName) {
      return false;
    }
    clang::ASTContext& context = result.getSema().getASTContext();
    auto* prelude = context.getTranslationUnitDecl()
                        ->lookup(&context.Idents.get("__heddle"))
                        .find_first<clang::NamespaceDecl>();
    return prelude != nullptr && result.getSema().LookupQualifiedName(result, prelude);
  }
};

// Clang marks a reference with the annotation {variable, "texture", 1}.
llvm::GlobalVariable* referenceIn(const llvm::MDNode& annotation) {
  const auto* kind = llvm::dyn_cast<llvm::MDString>(annotation.getOperand(1));
  if (kind == nullptr || !namesReference(kind->getString())) return nullptr;
  return llvm::mdconst::dyn_extract_or_null<llvm::GlobalVariable>(annotation.getOperand(0));
}

}  // namespace

void offerReferenceNames(clang::Sema& sema) {
  sema.addExternalSource(llvm::makeIntrusiveRefCnt<ReferenceNames>());
}

void lowerTextureReferences(llvm::Module& module) {
  if (llvm::NamedMDNode* annotations = module.getNamedMetadata("nvvm.annotations")) {
    const llvm::SmallVector<llvm::MDNode*> all(annotations->operands());
    annotations->clearOperands();
    for (llvm::MDNode* annotation : all) {
      llvm::GlobalVariable* variable = referenceIn(*annotation);
      if (variable == nullptr) {
        annotations->addOperand(annotation);
      } else if (!variable->isDeclaration()) {
        variable->setInitializer(llvm::Constant::getNullValue(variable->getValueType()));
        variable->setExternallyInitialized(true);
        variable->setAlignment(llvm::Align(8));
        llvm::appendToCompilerUsed(module, {variable});
      }
    }
  }
  // This is how Clang copies a reference.
  for (llvm::Function& function : module) {
    if (function.getIntrinsicID() != llvm::Intrinsic::nvvm_texsurf_handle_internal) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      call->replaceAllUsesWith(
          llvm::IRBuilder<>(call).CreateLoad(call->getType(), call->getArgOperand(0)));
      call->eraseFromParent();
    }
  }
}

}  // namespace heddle::compiler
