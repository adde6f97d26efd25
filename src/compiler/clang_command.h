// Turns nvcc's options into Clang's commands.
#pragma once

#include "compiler/options.h"

namespace heddle::compiler {

// A CUDA source is compiled twice, and any other source once.
enum class Pass : std::uint8_t { Device, Host, Cxx, C };

inline bool isCuda(Pass pass) { return pass == Pass::Device || pass == Pass::Host; }

// The PTX version that has every instruction of the newest architecture.
inline constexpr const char* kPtxFeature = "+ptx87";

// The arguments of Clang's front end, without the "-cc1".
llvm::Expected<Strings> frontEndArguments(const Options& options, Pass pass,
                                          const std::string& source);

// The linker's path and arguments, given those of a `clang++` that links.
llvm::Expected<Strings> linkerCommand(const Strings& driverArguments);

// Names a source's relocatable device code among the other sources of a program.
std::string moduleIdOf(const Options& options, const std::string& source);

// Each argument after a space, as a shell would need it.
std::string quoteArguments(const Strings& arguments);

// Prints a step for -v and -dryrun.
void printStep(const Options& options, llvm::StringRef tool, const Strings& arguments);

}  // namespace heddle::compiler
