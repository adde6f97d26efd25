// The compiler's part in texture<> and surface<> variables.
#pragma once

namespace clang {
class Sema;
}
namespace llvm {
class Module;
}

namespace heddle::compiler {

// Makes `texture` and `surface` name the prelude's templates wherever they name nothing else.
void offerReferenceNames(clang::Sema& sema);

// Turns each reference into an ordinary variable, in which the runtime stores an object's handle.
void lowerTextureReferences(llvm::Module& module);

}  // namespace heddle::compiler
