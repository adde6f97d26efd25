// The stages of a CUDA source. The two passes run at once, and meet only at the end:
//
//   device:  Clang → nvcc's semantics ┬ optimise → PTX ┬ container ┐
//                                     └ faithful PTX ──┘           │
//   host:    Clang → registration → optimise ──────────────────── embed → object
#include "compiler/compile.h"

#include <llvm/Bitcode/BitcodeWriter.h>

#include "compiler/device_backend.h"
#include "compiler/device_semantics.h"
#include "compiler/frontend.h"
#include "compiler/host_module.h"
#include "ptx/container.h"

namespace heddle::compiler {
namespace {

Pass hostPassOf(const Input& source) {
  if (source.kind == InputKind::Cuda) return Pass::Host;
  return source.kind == InputKind::C ? Pass::C : Pass::Cxx;
}

std::string packRelocatable(const llvm::Module& module, const Options& options,
                            const std::string& source) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return ptx::writeContainer({.architecture = options.device.architecture,
                              .relocatableCode = bitcode,
                              .moduleId = moduleIdOf(options, source)});
}

void compileDevice(const Options& options, const std::string& source, Report& report) {
  Frontend* frontend = Frontend::create(options, Pass::Device, source, report);
  llvm::Module* module = frontend != nullptr ? frontend->translate() : nullptr;
  if (module == nullptr) return;
  report.addError(applyDeviceSemantics(*module, options.device));
  if (report.failed) return;
  report.outputs = {options.device.relocatable && options.goal >= Goal::Object
                        ? packRelocatable(*module, options, source)
                        : buildDeviceCode(*module, options, report)};
}

void compileObject(const Options& options, const Input& source, Report& report) {
  std::optional<Task> deviceTask;
  if (source.kind == InputKind::Cuda) {
    deviceTask.emplace("compiling the device code of " + source.text,
                       [&](Report& result) { compileDevice(options, source.text, result); });
  }
  Frontend* frontend = Frontend::create(options, hostPassOf(source), source.text, report);
  llvm::Module* module = frontend != nullptr ? frontend->translate() : nullptr;
  if (module != nullptr && deviceTask) {
    report.addError(prepareHostModule(*module, moduleIdOf(options, source.text)));
  }
  if (module != nullptr && !report.failed) frontend->optimise(*module);

  const Report device = deviceTask ? deviceTask->wait() : Report{};
  report.merge(device);
  if (module == nullptr || report.failed) return;
  if (deviceTask) embedContainer(*module, device.outputs.front());
  report.outputs = {frontend->emitObject(*module)};
  llvm::append_range(report.outputs, device.outputs);
}

void findHeaders(const Options& options, Pass pass, const Input& source, Report& report) {
  if (Frontend* frontend = Frontend::create(options, pass, source.text, report)) {
    frontend->findHeaders();
  }
}

void compileToGoal(const Options& options, const Input& source, Report& report) {
  const bool isCuda = source.kind == InputKind::Cuda;
  switch (options.goal) {
    case Goal::Dependencies:
      findHeaders(options, hostPassOf(source), source, report);
      if (isCuda && !report.failed) findHeaders(options, Pass::Device, source, report);
      return;
    case Goal::Preprocess:
      // Like nvcc, this shows the source as the device sees it.
      if (Frontend* frontend = Frontend::create(options, isCuda ? Pass::Device : hostPassOf(source),
                                                source.text, report)) {
        report.outputs = {frontend->preprocess()};
      }
      return;
    case Goal::Ptx:
    case Goal::Container:
      if (!isCuda) {
        report.addError("'" + source.text + "' has no device code; -x cu compiles it as CUDA");
        return;
      }
      compileDevice(options, source.text, report);
      if (options.goal == Goal::Ptx && !report.outputs.empty()) {
        report.outputs.front() = ptxOf(options, report.outputs.front());
      }
      return;
    default: compileObject(options, source, report);
  }
}

long countDiagnostics(const Report& report, llvm::StringRef words) {
  return llvm::count_if(report.diagnostics,
                        [&](llvm::StringRef text) { return text.contains(words); });
}

// Changes the options to suit what the attempt revealed. Returns whether another is worthwhile.
bool learnFrom(const Report& attempt, Options& options) {
  // Clang stops after 20 errors, so a long source can need several rounds.
  constexpr std::size_t kMostRounds = 12;
  // Older projects ask for C++11 or C++14, which the Thrust of their day accepted.
  if (countDiagnostics(attempt, "CCCL 3 needs C++17") != 0) {
    const std::string newer = Options().standard;
    return std::exchange(options.standard, newer) != newer;
  }
  if (attempt.mends.empty() || options.mends.size() == kMostRounds ||
      llvm::is_contained(options.mends, attempt.mends)) {
    return false;
  }
  options.mends.push_back(attempt.mends);
  return true;
}

}  // namespace

void compileSource(const Options& options, const Input& source, Report& report) {
  compileToGoal(options, source, report);
  Options adjusted = options;
  for (Report attempt = report; attempt.failed && learnFrom(attempt, adjusted);) {
    attempt = Task("compiling " + source.text, [&](Report& result) {
                compileToGoal(adjusted, source, result);
              }).wait();
    // Mends that cure nothing would only obscure the errors.
    if (adjusted.mends.empty() ||
        countDiagnostics(attempt, "error: ") < countDiagnostics(report, "error: ")) {
      report = attempt;
    }
  }
}

void precompilePrelude(const Options& options, Report& report) {
  for (const Pass pass : {Pass::Device, Pass::Host}) {
    if (Frontend* frontend = Frontend::create(options, pass, "/dev/null", report)) {
      frontend->precompilePrelude();
    }
  }
}

std::string ptxOf(const Options& options, llvm::StringRef container) {
  std::string error;
  const ptx::Container code = ptx::readContainer(container, error).value_or(ptx::Container{});
  return std::string(options.faithfulPtx ? code.faithfulPtx : code.optimisedPtx);
}

}  // namespace heddle::compiler
