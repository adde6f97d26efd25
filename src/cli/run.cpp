// `heddle run`. It ends by replacing itself with the program, which therefore gets the terminal,
// the signals and the exit status exactly as if the user had started it.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "cli/commands.h"
#include "cli/program_cache.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), what);
}

std::vector<char*> pointersTo(Strings& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

class ScratchDirectory {
 public:
  ScratchDirectory() {
    std::string pattern = fs::temp_directory_path() / "heddle-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) fail(errno, "cannot make " + pattern);
    path_ = pattern;
  }
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path operator/(const std::string& name) const { return path_ / name; }

 private:
  fs::path path_;
};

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

}  // namespace

int runProgram(const Strings& compilerArguments, const Strings& programArguments) {
  Strings command = compilerArguments;
  command.insert(command.begin(),
                 fs::read_symlink("/proc/self/exe").replace_filename("heddle-nvcc"));
  const fs::path name = nameOfProgram(compilerArguments);
  const ProgramCache cache(command, name.filename());
  const auto cached = cache.find();
  const auto program = cached ? openProgram(*cached) : build(command, cache, name.filename());
  if (!program) return 1;

  Strings arguments = programArguments;
  arguments.insert(arguments.begin(), name);
  fexecve(*program, pointersTo(arguments).data(), environ);
  fail(errno, "cannot run " + name.string());
}

}  // namespace heddle::cli
