// Keeps the main loop of a tensor-core kernel rolled.
#pragma once

namespace llvm {
class PassBuilder;
}

namespace heddle::compiler {

void addProductLoopLimit(llvm::PassBuilder& builder);

}  // namespace heddle::compiler
