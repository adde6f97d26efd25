// The subcommands of `heddle`. Each returns the exit status.
#pragma once

#include <string>
#include <vector>

namespace heddle::cli {

using Strings = std::vector<std::string>;

// Builds the program unless the cache has it, then becomes it. Returns only on failure.
int runProgram(const Strings& compilerArguments, const Strings& programArguments);

// Takes all that follows `profile`.
int profileProgram(const Strings& arguments);

int listDevices();

int printEnvironment();

}  // namespace heddle::cli
