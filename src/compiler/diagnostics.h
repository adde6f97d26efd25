// Collects Clang's diagnostics as text, so that those of a source's two passes can be merged.
#pragma once

#include <clang/Frontend/TextDiagnosticPrinter.h>

#include "compiler/mends.h"

namespace heddle::compiler {

class DiagnosticCollector : public clang::DiagnosticConsumer {
 public:
  DiagnosticCollector(clang::CompilerInstance& compiler, Report& report);

  void BeginSourceFile(const clang::LangOptions& language,
                       const clang::Preprocessor* preprocessor) override;
  void EndSourceFile() override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override;

 private:
  Report& report_;
  Mender mender_;
  std::string text_;
  llvm::raw_string_ostream stream_{text_};
  clang::TextDiagnosticPrinter printer_;
};

}  // namespace heddle::compiler
