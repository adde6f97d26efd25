// Helps a thread's small arrays into registers.
#pragma once

namespace llvm {
class PassBuilder;
}

namespace heddle::compiler {

// Its name for --disable-device-pass.
inline constexpr const char* kLocalArrayPass = "unroll-over-local-arrays";

void addLocalArrayUnrolling(llvm::PassBuilder& builder);

}  // namespace heddle::compiler
