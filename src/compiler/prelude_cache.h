// Keeps precompiled copies of the prelude, the headers that every CUDA source includes implicitly.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>

#include "compiler/task.h"

namespace heddle::compiler {

// Each is the text after -D or -U, and whether it was -U.
using Macros = std::vector<std::pair<std::string, bool>>;

struct PreludeRequest {
  Strings settings;  // The language and the target.
  Macros macros;
  Strings userDirectories;
  Strings systemDirectories;
};

// What a precompiled prelude was made from.
struct PreludeFootprint {
  Strings identifiers;
  Strings files;
};

// Precompiles into `file`, with these macros and the system directories only.
using PreludeBuilder =
    llvm::function_ref<std::optional<PreludeFootprint>(const Macros&, const std::string& file)>;

// Returns a file that means what parsing the prelude would, making it if need be; or nothing, and
// then the caller parses the prelude. The headers in the file are added to the report.
std::optional<std::string> findPrelude(const PreludeRequest& request, PreludeBuilder build,
                                       Report& report);

// Makes the file in the installation, where it serves every user.
bool installPrelude(const PreludeRequest& request, PreludeBuilder build);

}  // namespace heddle::compiler
