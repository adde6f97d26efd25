// Connects the IR from Clang's host pass to its device code.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace llvm {
class Module;
}

namespace heddle::compiler {

// The ELF section that holds an object's container.
inline constexpr llvm::StringRef kContainerSection = ".heddle.device";

// With a module's id after it, the function that the device link defines for that module. It
// takes the module's own function that registers its kernels and variables under a handle.
inline constexpr llvm::StringRef kRegisterLinkedPrefix = "__heddleRegisterLinked_v1_";

// Runs before optimisation, and leaves a place for the container, which isn't ready yet.
llvm::Error prepareHostModule(llvm::Module& module, llvm::StringRef moduleId);

void embedContainer(llvm::Module& module, llvm::StringRef container);

}  // namespace heddle::compiler
