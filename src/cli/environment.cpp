// `heddle env`: shell commands that make other projects' builds find Heddle's toolkit-shaped folder
// ahead of NVIDIA's. Running them twice changes nothing more.
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <ranges>
#include <string_view>

#include "cli/commands.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

struct Variable {
  const char* name;
  const char* folder;   // Within the toolkit.
  bool isList = false;  // The folder goes first, and the rest stay.
};

constexpr auto kVariables = std::to_array<Variable>({
    {.name = "CUDA_HOME", .folder = "cuda"},
    {.name = "CUDA_PATH", .folder = "cuda"},
    {.name = "CUDA_ROOT", .folder = "cuda"},
    {.name = "CUDA_BIN_PATH", .folder = "cuda"},  // For find_package(CUDA).
    {.name = "CUDACXX", .folder = "cuda/bin/nvcc"},
    {.name = "CMAKE_PREFIX_PATH", .folder = "cuda", .isList = true},
    {.name = "PATH", .folder = "bin", .isList = true},
    // For host compilers that are told of /usr/local/cuda on a machine that lacks it. CMake drops
    // -L for a folder that LIBRARY_PATH names, so it names a second copy of the libraries.
    {.name = "CPATH", .folder = "cuda/include", .isList = true},
    {.name = "LIBRARY_PATH", .folder = "lib/stubs", .isList = true},
});

constexpr std::string_view kUsualToolkit = "/usr/local/cuda";

std::string quoteForShell(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string putFirst(const std::string& folder, std::string_view list) {
  std::string joined = folder;
  for (const auto part : std::views::split(list, ':')) {
    const std::string_view item(part.begin(), part.end());
    if (item != folder) joined.append(":").append(item);
  }
  return joined;
}

// No variable can redirect a path that is spelled out.
void warnOfSpelledToolkit(const fs::path& toolkit) {
  std::error_code ignored;
  if (fs::equivalent(kUsualToolkit, toolkit, ignored)) return;
  for (const char* name : {"GNUmakefile", "makefile", "Makefile", "CMakeLists.txt"}) {
    std::ifstream file(name);
    std::string line;
    for (int number = 1; std::getline(file, line); ++number) {
      const std::size_t at = line.find(kUsualToolkit);
      if (at == std::string::npos || line.find('#') < at || line.find("?=") < at) continue;
      fmt::print(
          stderr,
          "heddle: warning: {}:{} spells out {}, which is not Heddle\n"
          "  help: override the variable that holds it, as in: make CUDA_DIR=\"$CUDA_HOME\"\n"
          "        or, if NVIDIA's toolkit is not there: sudo ln -s \"$CUDA_HOME\" {}\n",
          name, number, kUsualToolkit, kUsualToolkit);
      return;
    }
  }
}

}  // namespace

int printEnvironment() {
  const fs::path root = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  for (const Variable& variable : kVariables) {
    std::string value = root / variable.folder;
    const char* old = std::getenv(variable.name);
    if (variable.isList && old != nullptr) value = putFirst(value, old);
    if (std::string_view(variable.name) == "PATH") value = putFirst(root / "cuda/bin", value);
    fmt::print("export {}={}\n", variable.name, quoteForShell(value));
  }
  warnOfSpelledToolkit(root / "cuda");
  return 0;
}

}  // namespace heddle::cli
