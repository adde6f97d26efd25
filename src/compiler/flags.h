// The table of nvcc's flags, as the command-line parser sees it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <span>

#include "compiler/options.h"

namespace heddle::compiler {

// The options so far, and what is settled only once the whole line has been read.
struct ParseState : Options {
  std::optional<InputKind> language;
  std::optional<unsigned> lowestArchitecture;
  std::optional<bool> flushDenormals, preciseDivision, preciseSquareRoot;
  bool forwardUnknownToCompiler = false;
  bool forwardUnknownToLinker = false;
  std::string mpiWrapper;
  std::string complaint;  // Set by a flag whose value is wrong.
};

struct Flag {
  enum class Takes : std::uint8_t {
    Nothing,
    Value,
    List,     // Values between commas; the action runs for each.
    Words,    // Another tool's flags, between commas or spaces.
    Boolean,  // true or false.
    File,     // A file of further arguments, which the parser reads.
  };
  using Action = void (*)(ParseState&, llvm::StringRef value);

  llvm::StringRef name;
  llvm::StringRef shortName;
  Takes takes = Takes::Nothing;
  llvm::StringRef help;     // For an unsupported flag, the reason.
  Action action = nullptr;  // Null if Heddle doesn't support the flag.
};

std::span<const Flag> allFlags();

}  // namespace heddle::compiler
