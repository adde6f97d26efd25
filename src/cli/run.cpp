// Builds and starts programs.
//
// `heddle run` ends by replacing itself with the program, which therefore gets the terminal,
// the signals and the exit status exactly as if the user had started it.
#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>
#include <system_error>

#include "cli/commands.h"
#include "cli/program_cache.h"
#include "cli/target.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

// A shell's exit statuses.
constexpr int kCannotRunStatus = 127;
constexpr int kSignalledStatus = 128;

[[noreturn]] void fail(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), what);
}

std::vector<char*> pointersTo(Strings& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

bool succeeds(Strings command) {
  pid_t child = 0;
  const int error = posix_spawn(&child, command.front().c_str(), nullptr, nullptr,
                                pointersTo(command).data(), environ);
  if (error != 0) fail(error, "cannot start " + command.front());
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

int openProgram(const fs::path& program) {
  const int file = open(program.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) fail(errno, "cannot read " + program.string());
  return file;
}

// Returns the open program, which outlives its name if the cache can't take it.
std::optional<int> build(Strings command, const ProgramCache& cache, const std::string& name) {
  const ScratchDirectory scratch;
  const fs::path program = scratch / name;
  const fs::path inputList = scratch / (name + ".inputs");
  const auto start = fs::file_time_type::clock::now();
  command.insert(command.end(), {"-o", program, "--list-inputs", inputList});
  if (!succeeds(command)) return std::nullopt;
  if (access(program.c_str(), X_OK) != 0) {
    throw std::runtime_error("these flags make no program to run; give them to heddle-nvcc");
  }
  return openProgram(cache.store(program, inputList, start).value_or(program));
}

// Programs look for their data beside argv[0], so it is where `nvcc blur.cu -o blur` would put it.
fs::path nameOfProgram(const Strings& compilerArguments) {
  const auto source = std::ranges::find_if(compilerArguments, [](const std::string& argument) {
    return argument.ends_with(".cu") && !argument.starts_with('-');
  });
  return source != compilerArguments.end() ? fs::path(*source).replace_extension() : "a.out";
}

std::optional<int> findOrBuild(const Strings& compilerArguments) {
  Strings command = compilerArguments;
  command.insert(command.begin(),
                 fs::read_symlink("/proc/self/exe").replace_filename("heddle-nvcc"));
  const std::string name = nameOfProgram(compilerArguments).filename();
  const ProgramCache cache(command, name);
  const auto cached = cache.find();
  return cached ? openProgram(*cached) : build(command, cache, name);
}

[[noreturn]] void become(int program, const fs::path& name, Strings arguments) {
  arguments.insert(arguments.begin(), name);
  fexecve(program, pointersTo(arguments).data(), environ);
  fail(errno, "cannot run " + name.string());
}

bool isSource(const std::string& word) {
  const fs::path extension = fs::path(word).extension();
  return std::ranges::count(std::array{".cu", ".cpp", ".cc", ".cxx", ".c", ".o"}, extension) != 0;
}

[[noreturn]] void startTarget(const Target& target, std::optional<int> built, Strings command) {
  if (built && command.empty()) become(*built, nameOfProgram(target.words), target.arguments);
  if (built) {
    command.push_back(fs::read_symlink("/proc/self/fd/" + std::to_string(*built)));
  } else {
    const fs::path name = target.words.front();
    command.push_back(fs::is_regular_file(name) && !name.has_parent_path() ? "." / name : name);
    command.insert(command.end(), target.words.begin() + 1, target.words.end());
  }
  command.insert(command.end(), target.arguments.begin(), target.arguments.end());
  execvp(command.front().c_str(), pointersTo(command).data());
  fail(errno, "cannot run " + command.front());
}

}  // namespace

int runProgram(const Strings& compilerArguments, const Strings& programArguments) {
  const auto program = findOrBuild(compilerArguments);
  if (!program) return 1;
  become(*program, nameOfProgram(compilerArguments), programArguments);
}

std::optional<int> parseTarget(CLI::App& app, const Strings& arguments, Target& target) {
  const auto separator = std::ranges::find(arguments, "--");
  try {
    app.allow_extras()->parse(Strings(std::make_reverse_iterator(separator), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 1;
  }
  target = {app.remaining(), {separator + int(separator != arguments.end()), arguments.end()}};
  return std::nullopt;
}

std::optional<int> runTarget(const Target& target, const Environment& environment,
                             const Strings& wrapper) {
  if (target.words.empty()) throw std::runtime_error("name a .cu file or a built program to run");
  std::optional<int> built;
  if (std::ranges::any_of(target.words, isSource)) {
    built = findOrBuild(target.words);
    if (!built) return std::nullopt;
  }

  const pid_t child = fork();
  if (child < 0) fail(errno, "cannot start the program");
  if (child == 0) {
    try {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
      startTarget(target, built, wrapper);
    } catch (const std::exception& error) {
      std::cerr << "heddle: error: " << error.what() << '\n';
      _exit(kCannotRunStatus);
    }
  }
  // Ctrl-C is for the program. What it has reported so far is still worth having.
  std::signal(SIGINT, SIG_IGN);
  int status = 0;
  waitpid(child, &status, 0);
  std::signal(SIGINT, SIG_DFL);
  return WIFSIGNALED(status) ? kSignalledStatus + WTERMSIG(status) : WEXITSTATUS(status);
}

fs::path pathForRank(fs::path path) {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    if (const char* rank = std::getenv(variable); rank != nullptr && !path.empty())
      return path.replace_extension(rank + path.extension().string());
  }
  return path;
}

ScratchDirectory::ScratchDirectory() {
  std::string pattern = fs::temp_directory_path() / "heddle-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) fail(errno, "cannot make " + pattern);
  path_ = pattern;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace heddle::cli
