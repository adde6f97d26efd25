// Renders each diagnostic with Clang's printer, and adds help where a beginner needs it.
#include "compiler/diagnostics.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>

#include "compiler/installation.h"

namespace heddle::compiler {
namespace {

std::string helpFor(const clang::Diagnostic& diagnostic) {
  switch (diagnostic.getID()) {
    case clang::diag::err_pp_file_not_found: {
      const std::string name = diagnostic.getArgStdStr(0);
      const llvm::StringRef library = nvidiaLibraryOfHeader(name);
      if (library.empty()) return "";
      return "Heddle does not provide " + library.str() + " yet, and never uses NVIDIA's copy";
    }
    case clang::diag::err_ref_bad_target:
    case clang::diag::note_ovl_candidate_bad_target:
      return "kernels call __device__ functions and host code calls plain ones; mark a function "
             "__host__ __device__ to call it from both";
    case clang::diag::err_global_call_not_config:
      return "launch a kernel as name<<<blocks, threads>>>(arguments)";
    default: return "";
  }
}

}  // namespace

DiagnosticCollector::DiagnosticCollector(clang::DiagnosticOptions& options, Report& report)
    : report_(report), printer_(stream_, options) {
  stream_.enable_colors(options.ShowColors);
}

void DiagnosticCollector::BeginSourceFile(const clang::LangOptions& language,
                                          const clang::Preprocessor* preprocessor) {
  printer_.BeginSourceFile(language, preprocessor);
}

void DiagnosticCollector::EndSourceFile() { printer_.EndSourceFile(); }

void DiagnosticCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                           const clang::Diagnostic& diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  printer_.HandleDiagnostic(level, diagnostic);
  if (const std::string help = helpFor(diagnostic); !help.empty()) text_ += "help: " + help + "\n";
  if (level != clang::DiagnosticsEngine::Note || report_.diagnostics.empty()) {
    report_.diagnostics.emplace_back();
  }
  report_.diagnostics.back() += std::exchange(text_, {});
  report_.failed |= level >= clang::DiagnosticsEngine::Error;
}

}  // namespace heddle::compiler
