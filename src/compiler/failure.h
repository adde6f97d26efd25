// How the compiler's stages report that they could not do their job.
#pragma once

#include <llvm/Support/Error.h>

namespace heddle::compiler {

// A sentence for the user, which main() prints.
inline llvm::Error failure(const llvm::Twine& message) { return llvm::createStringError(message); }

// A failure whose diagnostics have been printed already.
inline llvm::Error reportedFailure() { return failure(""); }

}  // namespace heddle::compiler
