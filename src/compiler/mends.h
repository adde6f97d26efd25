// Edits to a source that make Clang accept what nvcc does, derived from Clang's own errors.
#pragma once

#include <clang/Basic/Diagnostic.h>

#include <optional>

#include "compiler/task.h"

namespace clang {
class CompilerInstance;
}  // namespace clang

namespace heddle::compiler {

// A __device__ function that has been made __host__ too, only so that Clang checks it later.
inline constexpr const char* kLenientAnnotation = "heddle.lenient";

// Watches one pass's diagnostics, and adds to the report's mends.
class Mender {
 public:
  Mender(clang::CompilerInstance& compiler, Report& report)
      : compiler_(compiler), report_(report) {}

  void consider(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic);

 private:
  [[nodiscard]] llvm::StringRef textOf(clang::CharSourceRange range) const;
  void replace(clang::SourceLocation place, std::size_t length, const llvm::Twine& text);
  void cast(clang::CharSourceRange operand, llvm::StringRef type);
  void addStatement(clang::SourceLocation inDeclaration, const llvm::Twine& statement);

  void clearVariableArray(clang::SourceLocation bound);
  void countInBytes(const clang::Diagnostic& diagnostic);
  void widenPointerCast(const clang::Diagnostic& diagnostic);
  void wrapSharedObject(clang::SourceLocation name);
  void copyExecutionSpace(clang::SourceLocation primary);
  void deferWrongSideUse(clang::SourceLocation callee);

  clang::CompilerInstance& compiler_;
  Report& report_;
  // The error that the notes belong to.
  clang::SourceLocation errorPlace_;
  std::uintptr_t errorName_ = 0;
};

// The text of the file at `path` after one round of mends; nothing if none concerns it.
std::optional<std::string> applyMends(const Strings& mends, llvm::StringRef path,
                                      llvm::StringRef text);

}  // namespace heddle::compiler
