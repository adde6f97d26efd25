// Respells what nvcc's lexer accepts and Clang's does not.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace heddle::compiler {

// Returns nothing if the text needs no change. Every token stays on its line, or joins the start
// of its launch bracket. `source` must be followed by a zero byte.
std::optional<std::string> respell(llvm::StringRef source);

}  // namespace heddle::compiler
