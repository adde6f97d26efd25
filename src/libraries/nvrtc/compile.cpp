// Writes the program to a temporary folder and runs heddle-nvcc on it. Clang so stays out of the
// caller's process, with its global options, its forks and its 150 MB, and threads can compile at
// once. Each file starts with a #line, so messages and __FILE__ give the name that the caller did.

#include "libraries/nvrtc/compile.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <ranges>
#include <sstream>
#include <system_error>

#include "libraries/nvrtc/options.h"
#include "ptx/container.h"

namespace heddle::nvrtc {
namespace {

namespace fs = std::filesystem;

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string pattern = fs::temp_directory_path() / "heddle-nvrtc-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + pattern);
    }
    path_ = pattern;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path operator/(const char* name) const { return path_ / name; }

 private:
  fs::path path_;
};

std::string withOwnName(const File& file) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string name = file.name;
  std::ranges::replace_if(name, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  std::ostringstream text;
  text << "#line 1 " << std::quoted(name) << '\n'
       << file.text.substr(file.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0)
       << "\n\n";
  return text.str();
}

// See src/compiler/name_expressions.h.
std::string nameHolders(const std::vector<std::string>& expressions) {
  std::string text;
  for (std::size_t i = 0; i < expressions.size(); ++i) {
    text += "extern \"C\" { __device__ const void* __heddle_name_" + std::to_string(i) +
            " = (const void*)(" + expressions[i] + "); }\n";
  }
  return withOwnName({"name expressions", text});
}

void writeFile(const fs::path& path, const std::string& text) {
  fs::create_directories(path.parent_path());
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file << text;
  file.close();
}

std::string readFile(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(text).str();
}

// Returns the folder to search. It is deep enough that "../a.h" stays inside `root`.
fs::path writeHeaders(fs::path root, const std::vector<File>& headers) {
  std::ptrdiff_t climbs = 0;
  for (const File& header : headers) {
    const fs::path name = header.name;
    climbs = std::max(climbs, std::count(name.begin(), name.end(), ".."));
  }
  for (; climbs > 0; --climbs) root /= "_";
  fs::create_directories(root);
  // Of two with one name, the first counts.
  for (const File& header : std::views::reverse(headers)) {
    writeFile(root / fs::path(header.name).relative_path(), withOwnName(header));
  }
  return root;
}

// Found as the library is loaded, since the program may change its directory.
fs::path findInstallation() noexcept {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&findInstallation), &library);
  std::error_code ignored;
  return fs::canonical(library.dli_fname, ignored).parent_path().parent_path();
}

const fs::path kInstallation = findInstallation();

void runCompiler(std::vector<std::string> arguments, const fs::path& log) {
  arguments.insert(arguments.begin(), kInstallation / "bin/heddle-nvcc");
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](std::string& text) { return text.data(); });
  // These steer builds, or a checker in the program, and must not reach this compilation.
  std::vector<char*> environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (!text.starts_with("NVCC_") && !text.starts_with("CPATH=") &&
        !text.starts_with("LD_PRELOAD=")) {
      environment.push_back(*variable);
    }
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error =
      posix_spawn(&child, pointers[0], &files, nullptr, pointers.data(), environment.data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot run " + arguments[0]);
  // The program may reap children itself, so success is told by the output and not by a status.
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::string loweredName(const std::string& ptx, std::size_t number) {
  const std::string mark = "// heddle.name " + std::to_string(number) + " ";
  const std::size_t at = ptx.find(mark);
  if (at == std::string::npos) throw std::runtime_error("the source hid a name expression");
  return ptx.substr(at + mark.size(), ptx.find('\n', at) - at - mark.size());
}

}  // namespace

Products compile(const Sources& sources, std::span<const char* const> options) {
  const Settings settings = readOptions(options);
  if (!settings.problem.empty()) {
    return {.result = NVRTC_ERROR_INVALID_OPTION,
            .log = "nvrtc: error: " + settings.problem + "\n"};
  }
  const TemporaryFolder folder;
  const fs::path source = folder / "source/program.cu";
  writeFile(source, withOwnName(sources.main) + nameHolders(sources.nameExpressions));
  std::vector<std::string> arguments = {"-fatbin", source, "-o", folder / "code"};
  const auto search = [&](const char* flag, const fs::path& directory) {
    arguments.push_back(flag + asOneItem(directory.string()));
  };
  search("-isystem=", kInstallation / "include/heddle/rtc");
  search("-I=", writeHeaders(folder / "headers", sources.headers));
  if (settings.searchesSourceFolder) search("-I=", fs::path(sources.main.name).parent_path() / ".");
  arguments.insert(arguments.end(), settings.flags.begin(), settings.flags.end());
  runCompiler(arguments, folder / "log");

  Products products = {.log = readFile(folder / "log")};
  const std::string code = readFile(folder / "code");
  std::string problem;
  const auto container = ptx::readContainer(code, problem);
  if (!container) {
    const bool badValue = products.log.starts_with("heddle-nvcc: error: '--");
    products.result = badValue ? NVRTC_ERROR_INVALID_OPTION : NVRTC_ERROR_COMPILATION;
    return products;
  }
  products.ptx = container->optimisedPtx;
  if (settings.wantsCubin) products.cubin = code;
  for (std::size_t i = 0; i < sources.nameExpressions.size(); ++i) {
    products.loweredNames[sources.nameExpressions[i]] = loweredName(products.ptx, i);
  }
  return products;
}

}  // namespace heddle::nvrtc
