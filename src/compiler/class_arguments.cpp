// For a GPU, Clang marks every argument of class type `byval`, so the callee gets a copy of its
// bytes. But the caller destroys the original, and never sees what the callee did:
//
//     __device__ void keep(Owner p) { kept = std::move(p); }    // The caller frees it anyway.
//
// An object that points into itself breaks too. Such an argument is always a temporary made for the
// call, so dropping the mark passes its address, as on the host. A kernel's arguments are copies.
#include "compiler/class_arguments.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace heddle::compiler {
namespace {

class ClassArgumentsConsumer : public clang::ASTConsumer {
 public:
  explicit ClassArgumentsConsumer(clang::CodeGenerator& generator) : generator_(generator) {}

  void HandleTagDeclDefinition(clang::TagDecl* declaration) override {
    const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration);
    if (record != nullptr && !record->isDependentContext() && !record->canPassInRegisters()) {
      records_.push_back(record);
    }
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    llvm::Module* module = generator_.GetModule();
    if (module == nullptr || context.getDiagnostics().hasErrorOccurred()) return;
    for (const clang::CXXRecordDecl* record : records_) {
      types_.insert(clang::CodeGen::convertTypeForMemory(generator_.CGM(),
                                                         context.getCanonicalTagType(record)));
    }
    for (llvm::Function& function : *module) {
      passByAddress(function);
      for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) passByAddress(*call);
      }
    }
  }

 private:
  template <class FunctionOrCall>
  void passByAddress(FunctionOrCall& site) const {
    if (site.getCallingConv() == llvm::CallingConv::PTX_Kernel) return;
    for (unsigned i = 0; i < site.arg_size(); ++i) {
      llvm::Type* copied = site.getAttributes().getParamByValType(i);
      if (copied != nullptr && types_.contains(copied)) {
        site.removeParamAttr(i, llvm::Attribute::ByVal);
      }
    }
  }

  clang::CodeGenerator& generator_;
  std::vector<const clang::CXXRecordDecl*> records_;
  llvm::DenseSet<llvm::Type*> types_;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> makeClassArgumentsConsumer(clang::CodeGenerator& generator) {
  return std::make_unique<ClassArgumentsConsumer>(generator);
}

}  // namespace heddle::compiler
