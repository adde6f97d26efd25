// Every flag of nvcc that Heddle knows: its names, its value, its help and its effect.
#include "compiler/flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>

#include "compiler/device_tuning.h"
#include "compiler/local_arrays.h"
#include "compiler/toolkit_interface.h"

namespace heddle::compiler {
namespace {

using llvm::StringRef;
using State = ParseState;
using enum Flag::Takes;

void noEffect(State& /*state*/, StringRef /*value*/) {}

// Of two goals, the earlier stage wins, as in `-c -E`.
template <Goal kGoal>
void stopAt(State& state, StringRef /*value*/) {
  state.goal = std::min(state.goal, kGoal);
}

// These take the path from the state to a member, such as &State::device, &DeviceOptions::debug.
template <auto... kPath>
void enable(State& state, StringRef value) {
  (state.*....*kPath) = value != "false";
}

template <auto... kPath>
void disable(State& state, StringRef /*value*/) {
  (state.*....*kPath) = false;
}

template <auto... kPath>
void store(State& state, StringRef value) {
  (state.*....*kPath) = value.str();
}

template <auto... kPath>
void storeNumber(State& state, StringRef value) {
  if (value.getAsInteger(10, (state.*....*kPath))) state.complaint = "expected a whole number";
}

template <auto... kPath>
void append(State& state, StringRef value) {
  (state.*....*kPath).push_back(value.str());
}

template <InputKind kKind>
void addInput(State& state, StringRef value) {
  state.inputs.push_back({kKind, value.str()});
}

// A string that can be a template argument.
template <std::size_t kSize>
struct Text {
  char chars[kSize]{};                         // NOLINT(*-avoid-c-arrays): takes a string literal.
  consteval Text(const char (&text)[kSize]) {  // NOLINT(*-explicit-*,*-avoid-c-arrays)
    std::copy_n(text, kSize, chars);
  }
};

template <auto kList, Text kText>
void add(State& state, StringRef value) {
  (state.*kList).push_back(kText.chars + value.str());
}

template <Text kFlag>
void preprocess(State& state, StringRef value) {
  state.preprocessorFlags.insert(state.preprocessorFlags.end(), {kFlag.chars, value.str()});
}

template <Flag::Action... kActions>
void both(State& state, StringRef value) {
  (kActions(state, value), ...);
}

bool expectOneOf(State& state, StringRef value, std::initializer_list<StringRef> choices) {
  if (llvm::is_contained(choices, value)) return true;
  state.complaint = "expected one of " + llvm::join(choices, ", ");
  return false;
}

// The number in sm_86, compute_90a or lto_80; for all, the lowest. A Makefile that asks
// nvidia-smi for the number gets none on a machine without a GPU.
std::optional<unsigned> parseArchitecture(State& state, StringRef name) {
  if (name == "native" || name == "sm_" || name == "compute_") return nativeArchitecture();
  if (name == "all" || name == "all-major") return DeviceOptions::kOldestArchitecture;
  unsigned number = 0;
  if ((name.consume_front("sm_") || name.consume_front("compute_") || name.consume_front("lto_")) &&
      !name.consumeInteger(10, number) && number >= 10 &&
      (name.empty() || name == "a" || name == "f")) {
    return number;
  }
  state.complaint = "expected an architecture such as sm_75 or compute_90";
  return std::nullopt;
}

void addArchitecture(State& state, StringRef name) {
  if (const auto number = parseArchitecture(state, name)) {
    state.lowestArchitecture = std::min(*number, state.lowestArchitecture.value_or(*number));
  }
}

// The driver makes machine code when the program runs, so a real architecture is only checked.
void checkCode(State& state, StringRef name) { parseArchitecture(state, name.trim("[]\"'\\ ")); }

// arch=compute_80,code=[sm_80,compute_80]
void generateCode(State& state, StringRef specification) {
  bool namesArchitecture = false;
  for (StringRef part : llvm::split(specification, ',')) {
    part = part.trim("\"' ");
    if (part.consume_front("arch=")) {
      addArchitecture(state, part.trim("\"'"));
      namesArchitecture = true;
    } else {
      part.consume_front("code=");
      checkCode(state, part);
    }
  }
  if (!namesArchitecture) state.complaint = "expected the form arch=compute_75,code=sm_75";
}

void setLanguage(State& state, StringRef name) {
  if (!expectOneOf(state, name, {"c", "c++", "cu"})) return;
  state.language = name == "c" ? InputKind::C : InputKind::Cxx;
  if (name == "cu") state.language = InputKind::Cuda;
}

void setStandard(State& state, StringRef name) {
  if (!expectOneOf(state, name, {"c++03", "c++11", "c++14", "c++17", "c++20", "c++23"})) return;
  state.standard = name == "c++03" ? "c++11" : name;  // The CUDA headers need C++11.
}

void setOptimisation(State& state, StringRef level) {
  if (expectOneOf(state, level, {"0", "1", "2", "3", "4", "5", "s", "g", "fast"})) {
    state.hostFlags.push_back(level == "4" || level == "5" ? "-O3" : "-O" + level.str());
  }
}

void stopAtCubin(State& state, StringRef value) {
  stopAt<Goal::Container>(state, value);
  state.containerExtension = ".cubin";
}

void setMachine(State& state, StringRef bits) {
  if (bits != "64") state.complaint = "Heddle builds 64-bit programs only";
}

void setHostCompiler(State& state, StringRef path) {
  state.mpiWrapper = llvm::sys::path::filename(path).starts_with("mpi") ? path.str() : "";
}

void checkRuntime(State& state, StringRef kind) {
  expectOneOf(state, kind, {"none", "shared", "static", "hybrid"});
}

void setDefaultStream(State& state, StringRef kind) {
  if (expectOneOf(state, kind, {"legacy", "null", "per-thread"})) {
    state.perThreadStream = kind == "per-thread";
  }
}

void setDeviceOptimisation(State& state, StringRef kind) {
  state.device.optimiseDebug = expectOneOf(state, kind, {"on"});
}

void makeWarningsErrors(State& state, StringRef kind) {
  if (!expectOneOf(
          state, kind,
          {"all-warnings", "cross-execution-space-call", "reorder", "default-stream-launch",
           "missing-launch-bounds", "ext-lambda-captures-this", "deprecated-declarations"})) {
    return;
  }
  if (kind == "all-warnings") state.warningFlags.emplace_back("-Werror");
  if (kind == "reorder" || kind == "deprecated-declarations") {
    state.warningFlags.push_back("-Werror=" + kind.str());
  }
}

// Most of ptxas's flags tune machine code, which the driver makes when the program runs.
void readPtxasFlag(State& state, StringRef flag) {
  const auto [name, value] = flag.ltrim('-').split('=');
  if (name == "v" || name == "verbose") state.reportResources = true;
  if (name == "maxrregcount" && !value.empty()) {
    storeNumber<&State::device, &DeviceOptions::maxRegisters>(state, value);
  }
}

void disablePass(State& state, StringRef name) {
  if (!isTuningPass(name) && name != kLocalArrayPass) state.complaint = "no pass has that name";
  state.device.disabledPasses.push_back(name.str());
}

constexpr auto kDevice = &State::device;
constexpr auto kDependencies = &State::dependencies;
constexpr auto kUserHeadersOnly = disable<kDependencies, &DependencyOptions::systemHeaders>;
constexpr auto kDependenciesToo = enable<kDependencies, &DependencyOptions::alongside>;
constexpr auto kRelocatable = enable<kDevice, &DeviceOptions::relocatable>;
constexpr auto kExtendedLambda = add<&State::cudaMacros, "__CUDACC_EXTENDED_LAMBDA__">;
constexpr StringRef kNoEffect = "Accepted, with no effect";
constexpr StringRef kOnlyPtx = "Heddle's only form of device code is PTX";

// clang-format off
constexpr auto kFlags = std::to_array<Flag>({
  // What to make.
  {"link", "link", Nothing, "Compile and link (the default)", stopAt<Goal::Link>},
  {"compile", "c", Nothing, "Compile each source to an object", stopAt<Goal::Object>},
  {"device-c", "dc", Nothing, "The same as -c -rdc=true", both<stopAt<Goal::Object>, kRelocatable>},
  {"device-w", "dw", Nothing, "The same as -c -rdc=false",
   both<stopAt<Goal::Object>, disable<kDevice, &DeviceOptions::relocatable>>},
  {"device-link", "dlink", Nothing, "Link relocatable device code into one object", stopAt<Goal::DeviceLink>},
  {"lib", "lib", Nothing, "Make a static library", stopAt<Goal::Archive>},
  {"shared", "shared", Nothing, "Make a shared library", enable<&State::shared>},
  {"ptx", "ptx", Nothing, "Write each source's PTX", stopAt<Goal::Ptx>},
  {"fatbin", "fatbin", Nothing, "Write each source's device code in Heddle's container", stopAt<Goal::Container>},
  {"cubin", "cubin", Nothing, "The same as -fatbin", stopAtCubin},
  {"preprocess", "E", Nothing, "Preprocess only", stopAt<Goal::Preprocess>},
  {"run", "run", Nothing, "Compile, link and run", enable<&State::run>},
  {"run-args", "run-args", Words, "Arguments for -run", append<&State::runArguments>},
  {"output-file", "o", Value, "Name the output", store<&State::output>},
  {"output-directory", "odir", Value, "Put the outputs in this directory", store<&State::outputDirectory>},
  {"cuda", "cuda", Nothing, "Heddle does not translate CUDA to C++ source; use -c"},
  {"optix-ir", "optix-ir", Nothing, kOnlyPtx},
  {"ltoir", "ltoir", Nothing, kOnlyPtx},
  {"relocatable-link", "r", Nothing, "use -lib, or link the objects with ld -r"},

  // Dependencies for make.
  {"generate-dependencies", "M", Nothing, "List each source's headers", stopAt<Goal::Dependencies>},
  {"generate-nonsystem-dependencies", "MM", Nothing, "-M without system headers",
   both<stopAt<Goal::Dependencies>, kUserHeadersOnly>},
  {"generate-dependencies-with-compile", "MD", Nothing, "List the headers while compiling", kDependenciesToo},
  {"generate-nonsystem-dependencies-with-compile", "MMD", Nothing, "-MD without system headers",
   both<kDependenciesToo, kUserHeadersOnly>},
  {"dependency-output", "MF", Value, "Write the list to this file", store<kDependencies, &DependencyOptions::file>},
  {"dependency-target-name", "MT", Value, "Name the rule's target", store<kDependencies, &DependencyOptions::target>},
  {"generate-dependency-targets", "MP", Nothing, "Add an empty rule for each header",
   enable<kDependencies, &DependencyOptions::phonyTargets>},

  // Language and preprocessor.
  {"x", "x", Value, "Treat every source as c, c++ or cu", setLanguage},
  {"std", "std", Value, "Choose the C++ standard (default c++17)", setStandard},
  {"define-macro", "D", List, "Define a macro", preprocess<"-D">},
  {"undefine-macro", "U", List, "Undefine a macro", preprocess<"-U">},
  {"include-path", "I", List, "Search this directory for headers", preprocess<"-I">},
  {"system-include", "isystem", List, "Search this directory for system headers", preprocess<"-isystem">},
  {"pre-include", "include", List, "Include this header first", preprocess<"-include">},
  {"extended-lambda", "extended-lambda", Nothing, "Define its macro; such lambdas always work", kExtendedLambda},
  {"expt-extended-lambda", "expt-extended-lambda", Nothing, "The same as -extended-lambda", kExtendedLambda},
  {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Nothing, "Define its macro; such calls always work",
   add<&State::cudaMacros, "__CUDACC_RELAXED_CONSTEXPR__">},
  {"default-stream", "default-stream", Value, "legacy or per-thread", setDefaultStream},
  {"ftemplate-depth", "ftemplate-depth", Value, "Limit the depth of templates",
   add<&State::hostFlags, "-ftemplate-depth=">},
  {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Value, "Limit the notes on a template error",
   add<&State::hostFlags, "-ftemplate-backtrace-limit=">},
  {"no-exceptions", "noeh", Nothing, "Disable exceptions in host code", add<&State::hostFlags, "-fno-exceptions">},

  // Host code.
  {"optimize", "O", Value, "Optimise host code; device code always is", setOptimisation},
  {"debug", "g", Nothing, "Give host code full debug information", add<&State::hostFlags, "-g">},
  {"profile", "pg", Nothing, "Instrument host code for gprof", add<&State::hostFlags, "-pg">},
  {"compiler-options", "Xcompiler", Words, "Pass flags to the host compiler", append<&State::hostFlags>},
  {"compiler-bindir", "ccbin", Value, "The host compiler is always Clang; mpicxx adds MPI's flags", setHostCompiler},
  {"machine", "m", Value, "Only -m64 is supported", setMachine},
  {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", Nothing,
   "Pass unknown flags to the host compiler", enable<&State::forwardUnknownToCompiler>},
  {"forward-unknown-opts", "forward-unknown-opts", Nothing, "The same", enable<&State::forwardUnknownToCompiler>},
  {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", Nothing,
   "Pass unknown flags to the linker", enable<&State::forwardUnknownToLinker>},

  // Device code.
  {"gpu-architecture", "arch", Value, "Compile for this architecture, clamped to 75-90", addArchitecture},
  {"gpu-code", "code", List, "Checked; machine code is made when the program runs", checkCode},
  {"generate-code", "gencode", Value, "Add an architecture; the lowest is used", generateCode},
  {"relocatable-device-code", "rdc", Boolean, "Allow device calls between files", kRelocatable},
  {"device-debug", "G", Nothing, "Leave device code unoptimised", enable<kDevice, &DeviceOptions::debug>},
  {"dopt", "dopt", Value, "With on, optimise in spite of -G", setDeviceOptimisation},
  {"generate-line-info", "lineinfo", Nothing, "Accepted; device code always has line numbers", noEffect},
  {"use_fast_math", "use_fast_math", Nothing, "Fast math functions, -ftz=true, -prec-div=false, -prec-sqrt=false",
   enable<kDevice, &DeviceOptions::fastMath>},
  {"ftz", "ftz", Boolean, "Flush single-precision denormals to zero", enable<&State::flushDenormals>},
  {"prec-div", "prec-div", Boolean, "Round single-precision division exactly", enable<&State::preciseDivision>},
  {"prec-sqrt", "prec-sqrt", Boolean, "Round single-precision square roots exactly", enable<&State::preciseSquareRoot>},
  {"fmad", "fmad", Boolean, "Fuse multiplies and adds", enable<kDevice, &DeviceOptions::fuseMultiplyAdd>},
  {"maxrregcount", "maxrregcount", Value, "Limit each kernel's registers on a GPU",
   storeNumber<kDevice, &DeviceOptions::maxRegisters>},
  {"restrict", "restrict", Nothing, "Take kernels' pointer parameters as __restrict__",
   enable<kDevice, &DeviceOptions::restrictParameters>},
  {"resource-usage", "res-usage", Nothing, "Print each kernel's shared and local memory", enable<&State::reportResources>},
  {"ptxas-options", "Xptxas", Words, "-v and -maxrregcount work; the rest have no effect", readPtxasFlag},
  {"dlink-time-opt", "dlto", Nothing, "Accepted; the device link always optimises", noEffect},
  {"lto", "lto", Nothing, "The same as -dlto", noEffect},
  {"entries", "e", List, "every kernel is always compiled"},

  // Linking.
  {"library", "l", List, "Link with this library", addInput<InputKind::Library>},
  {"library-path", "L", List, "Search this directory for libraries", append<&State::libraryDirectories>},
  {"linker-options", "Xlinker", Words, "Pass flags to the linker", addInput<InputKind::LinkerFlag>},
  {"cudart", "cudart", Value, "Checked; the runtime is one shared library, linked if it is used", checkRuntime},
  {"no-device-link", "nodlink", Nothing, "Skip the device link", disable<&State::linkDeviceCode>},

  // Warnings.
  {"disable-warnings", "w", Nothing, "Print no warnings", add<&State::warningFlags, "-w">},
  {"Werror", "Werror", List, "Make these kinds of warning errors", makeWarningsErrors},
  {"Wreorder", "Wreorder", Nothing, "Warn of initialisers out of order", add<&State::warningFlags, "-Wreorder">},
  {"Wno-deprecated-declarations", "Wno-deprecated-declarations", Nothing, "Allow deprecated names quietly",
   add<&State::warningFlags, "-Wno-deprecated-declarations">},

  // The compiler itself.
  {"help", "h", Nothing, "Print this list", stopAt<Goal::Help>},
  {"version", "V", Nothing, "Print the version", stopAt<Goal::Version>},
  {"list-gpu-arch", "arch-ls", Nothing, "List the virtual architectures", stopAt<Goal::ListArchitectures>},
  {"list-gpu-code", "code-ls", Nothing, "List the real architectures", stopAt<Goal::ListCodes>},
  {"verbose", "v", Nothing, "Print each step", enable<&State::verbose>},
  {"dryrun", "dryrun", Nothing, "Print each step, and run none", both<enable<&State::verbose>, enable<&State::dryRun>>},
  {"keep", "keep", Nothing, "Keep each source's PTX and object", enable<&State::keep>},
  {"save-temps", "save-temps", Nothing, "The same as -keep", enable<&State::keep>},
  {"keep-dir", "keep-dir", Value, "Keep them in this directory", store<&State::keepDirectory>},
  {"threads", "t", Value, "Compile this many sources at once", storeNumber<&State::jobs>},
  {"options-file", "optf", File, "Read further arguments from this file", noEffect},
  {"clean-targets", "clean", Nothing, "remove the outputs with rm"},
  {"time", "time", Value, "time the command with the shell's time"},

  // Heddle's own.
  {"faithful-ptx", "", Nothing, "With -ptx, write the text that keeps every access", enable<&State::faithfulPtx>},
  {"device-llvm-option", "", Words, "Pass an option to LLVM for device code", append<kDevice, &DeviceOptions::llvmOptions>},
  {"disable-device-pass", "", List, "Skip one of Heddle's optimisations", disablePass},
  {"no-precompiled-prelude", "", Nothing, "Parse the implicit headers afresh", disable<&State::precompiledPrelude>},
  {"precompile-prelude", "", Nothing, "Precompile the implicit headers into the installation",
   stopAt<Goal::PrecompilePrelude>},
  {"print-native-architecture", "", Nothing, "Print the number that -arch=native means",
   stopAt<Goal::NativeArchitecture>},
  {"list-inputs", "", Value, "Write every path read or looked for to this file", store<&State::inputListFile>},

  // These steer parts of NVIDIA's toolkit that Heddle doesn't have, and can't change a result.
  {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Nothing, kNoEffect, noEffect},
  {"Wdefault-stream-launch", "Wdefault-stream-launch", Nothing, kNoEffect, noEffect},
  {"Wmissing-launch-bounds", "Wmissing-launch-bounds", Nothing, kNoEffect, noEffect},
  {"Wext-lambda-captures-this", "Wext-lambda-captures-this", Nothing, kNoEffect, noEffect},
  {"display-error-number", "err-no", Nothing, kNoEffect, noEffect},
  {"no-display-error-number", "no-err-no", Nothing, kNoEffect, noEffect},
  {"diag-suppress", "diag-suppress", List, kNoEffect, noEffect},
  {"diag-warn", "diag-warn", List, kNoEffect, noEffect},
  {"diag-error", "diag-error", List, kNoEffect, noEffect},
  {"brief-diagnostics", "brief-diag", Boolean, kNoEffect, noEffect},
  {"optimization-info", "opt-info", List, kNoEffect, noEffect},
  {"Xcudafe", "Xcudafe", Words, kNoEffect, noEffect},
  {"Xfatbin", "Xfatbin", Words, kNoEffect, noEffect},
  {"nvlink-options", "Xnvlink", Words, kNoEffect, noEffect},
  {"archive-options", "Xarchive", Words, kNoEffect, noEffect},
  {"archiver-binary", "arbin", Value, kNoEffect, noEffect},
  {"allow-unsupported-compiler", "allow-unsupported-compiler", Nothing, kNoEffect, noEffect},
  {"cudadevrt", "cudadevrt", Value, kNoEffect, noEffect},
  {"libdevice-directory", "ldir", Value, kNoEffect, noEffect},
  {"target-directory", "target-dir", Value, kNoEffect, noEffect},
  {"dont-use-profile", "noprof", Nothing, kNoEffect, noEffect},
  {"objdir-as-tempdir", "objtemp", Nothing, kNoEffect, noEffect},
  {"source-in-ptx", "src-in-ptx", Nothing, kNoEffect, noEffect},
  {"keep-device-functions", "keep-device-functions", Nothing, kNoEffect, noEffect},
  {"extra-device-vectorization", "extra-device-vectorization", Nothing, kNoEffect, noEffect},
  {"no-host-device-initializer-list", "nohdinitlist", Nothing, kNoEffect, noEffect},
  {"no-host-device-move-forward", "nohdmoveforward", Nothing, kNoEffect, noEffect},
  {"no-compress", "no-compress", Nothing, kNoEffect, noEffect},
  {"compress-mode", "compress-mode", Value, kNoEffect, noEffect},
  {"split-compile", "split-compile", Value, kNoEffect, noEffect},
  {"Ofast-compile", "Ofc", Value, kNoEffect, noEffect},
  {"jump-table-density", "jtd", Value, kNoEffect, noEffect},
  {"frandom-seed", "frandom-seed", Value, kNoEffect, noEffect},
  {"static-global-template-stub", "static-global-template-stub", Boolean, kNoEffect, noEffect},
  {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", Boolean, kNoEffect, noEffect},
});
// clang-format on

}  // namespace

std::span<const Flag> allFlags() { return kFlags; }

}  // namespace heddle::compiler
