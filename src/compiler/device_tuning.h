// Rewrites optimised device IR into the forms that GPUs and the CPU device run fastest.
#pragma once

#include "compiler/options.h"

namespace llvm {
class Module;
}

namespace heddle::compiler {

// Runs after LLVM's pipeline, which would undo it. No result changes.
void tuneDeviceCode(llvm::Module& module, const DeviceOptions& options);

// Whether --disable-device-pass knows this name.
bool isTuningPass(llvm::StringRef name);

}  // namespace heddle::compiler
