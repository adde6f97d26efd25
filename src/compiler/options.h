// What an nvcc command line asks for.
#pragma once

#include <llvm/Support/Error.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace heddle::compiler {

using Strings = std::vector<std::string>;

// The last stage to run.
enum class Goal : std::uint8_t {
  Help,
  Version,
  ListArchitectures,
  ListCodes,
  NativeArchitecture,
  PrecompilePrelude,
  Dependencies,
  Preprocess,
  Ptx,
  Container,
  Object,
  DeviceLink,
  Archive,
  Link,
};

enum class InputKind : std::uint8_t { Cuda, Cxx, C, Binary, Library, HeddleLibrary, LinkerFlag };

// Files, libraries and linker flags share one list, since their order matters to the linker.
struct Input {
  InputKind kind = InputKind::Binary;
  std::string text;

  [[nodiscard]] bool isSource() const { return kind <= InputKind::C; }
};

struct DependencyOptions {
  bool alongside = false;  // While compiling, as opposed to Goal::Dependencies.
  bool systemHeaders = true;
  bool phonyTargets = false;
  std::string file;
  std::string target;
};

struct DeviceOptions {
  static constexpr unsigned kOldestArchitecture = 75;
  static constexpr unsigned kNewestArchitecture = 90;

  unsigned architecture = kOldestArchitecture;
  unsigned maxRegisters = 0;
  Strings llvmOptions;
  Strings disabledPasses;
  bool debug = false;
  bool optimiseDebug = false;
  bool relocatable = false;
  bool fastMath = false;
  bool fuseMultiplyAdd = true;
  bool flushDenormals = false;
  bool preciseDivision = true;
  bool preciseSquareRoot = true;
  bool restrictParameters = false;
};

struct Options {
  Goal goal = Goal::Link;
  std::vector<Input> inputs;
  std::string output;
  std::string outputDirectory;
  std::string containerExtension = ".fatbin";

  std::string standard = "gnu++17";
  Strings preprocessorFlags;   // In Clang's spelling, for every pass.
  Strings cudaMacros;          // Defined in CUDA sources only.
  std::vector<Strings> mends;  // The edits from each failed attempt at a source; see mends.h.
  Strings warningFlags;
  Strings hostFlags;
  DependencyOptions dependencies;
  DeviceOptions device;
  bool perThreadStream = false;

  Strings libraryDirectories;
  bool shared = false;
  bool linkDeviceCode = true;

  bool run = false;
  Strings runArguments;
  bool verbose = false;
  bool dryRun = false;
  bool keep = false;
  std::string keepDirectory;
  bool reportResources = false;
  bool faithfulPtx = false;
  bool precompiledPrelude = true;
  std::string inputListFile;
  Strings optionsFiles;
  unsigned jobs = 0;  // Sources compiled at once; 0 means as many as suit the machine.

  [[nodiscard]] bool usesOpenMp() const;
};

llvm::Expected<Options> parseCommandLine(const Strings& arguments);

// One line for each flag.
std::string describeFlags();

}  // namespace heddle::compiler
