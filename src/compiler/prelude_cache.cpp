// Parsing the prelude takes longer than compiling a small program, so it is precompiled: for the
// usual flags when Heddle is built, and for others into the user's cache on first use.
//
// A precompiled copy must never change a program's meaning. Beside each is a list of the headers
// and identifiers in it, and it is used only if
//   - no header has changed,
//   - no directory of the user's has a file that would be included in place of one, and
//   - it was made with every macro of the command line that is among its identifiers.
// So -DBLOCK_SIZE=16 shares the usual copy, while -DNDEBUG gets its own.
#include "compiler/prelude_cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "compiler/installation.h"

namespace heddle::compiler {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

constexpr StringRef kFormat = "heddle prelude 1, LLVM " LLVM_VERSION_STRING;
constexpr StringRef kInstalledDirectory = "lib/heddle/prelude";
constexpr std::uint64_t kCacheBytes = std::uint64_t{256} << 20;

// A precompiled prelude and its list. The list is the file's stamp, a line of identifiers between
// spaces, and a line "STAMP PATH" for each header.
struct Entry {
  std::string file;
  std::string identifiers;
  Strings headers;
};

std::string stampOf(StringRef path) {
  fs::file_status status;
  if (fs::status(path, status)) return "absent";
  return std::to_string(status.getSize()) + "@" +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

// LLVM's cache pruning removes only files with this prefix.
std::string nameOf(const PreludeRequest& request, const Macros& macros) {
  std::string key = kFormat.str() + llvm::join(request.settings, "\n") +
                    llvm::join(request.systemDirectories, "\n");
  for (const auto& [text, undefines] : macros) key += (undefines ? "\n-U" : "\n-D") + text;
  return "llvmcache-" + llvm::utohexstr(llvm::xxh3_64bits(key), /*LowerCase=*/true);
}

std::optional<Entry> load(const std::string& stem) {
  const auto list = llvm::MemoryBuffer::getFile(stem + ".list");
  if (!list) return std::nullopt;
  llvm::SmallVector<StringRef> lines;
  (*list)->getBuffer().split(lines, '\n', -1, /*KeepEmpty=*/false);
  Entry entry{.file = stem + ".pch"};
  if (lines.size() < 2 || lines[0] != stampOf(entry.file)) return std::nullopt;
  entry.identifiers = lines[1];
  for (const StringRef line : llvm::drop_begin(lines, 2)) {
    const auto [stamp, path] = line.split(' ');
    if (stamp != stampOf(path)) return std::nullopt;
    entry.headers.push_back(path.str());
  }
  return entry;
}

// Both files appear by renaming, so compilers that run at once see whole ones.
std::optional<Entry> store(const std::string& stem, const Macros& macros, PreludeBuilder build) {
  const StringRef directory = llvm::sys::path::parent_path(stem);
  if (fs::create_directories(directory) || !fs::can_write(directory)) return std::nullopt;
  const auto footprint = build(macros, stem + ".pch");
  if (!footprint) return std::nullopt;
  llvm::consumeError(llvm::writeToOutput(stem + ".list", [&](llvm::raw_ostream& list) {
    list << stampOf(stem + ".pch") << "\n " << llvm::join(footprint->identifiers, " ") << " \n";
    for (const std::string& path : footprint->files) list << stampOf(path) << ' ' << path << '\n';
    return llvm::Error::success();
  }));
  return load(stem);
}

std::optional<Entry> obtain(const PreludeRequest& request, const Macros& macros,
                            PreludeBuilder build) {
  const std::string name = "/" + nameOf(request, macros);
  if (auto entry = load(installedPath(kInstalledDirectory) + name)) return entry;
  llvm::SmallString<256> directory;
  if (!llvm::sys::path::cache_directory(directory)) return std::nullopt;
  directory += "/heddle/prelude";
  if (auto entry = load(std::string(directory) + name)) return entry;
  llvm::pruneCache(directory, {.MaxSizeBytes = kCacheBytes});
  return store(std::string(directory) + name, macros, build);
}

StringRef macroName(StringRef definition) {
  return definition.take_until([](char c) { return c == '=' || c == '('; });
}

// Names that start with an underscore are the compiler's and the C library's own.
Macros macrosThatMatter(const Macros& macros, StringRef identifiers) {
  Macros chosen = macros;
  std::erase_if(chosen, [&](const auto& macro) {
    const StringRef name = macroName(macro.first);
    return !name.starts_with("_") && !identifiers.contains((" " + name + " ").str());
  });
  return chosen;
}

bool isShadowed(const Entry& entry, const PreludeRequest& request, Report& report) {
  for (const std::string& userDirectory : request.userDirectories) {
    if (isInNvidiaToolkit(userDirectory) ||
        fs::equivalent(userDirectory, installedPath("include"))) {
      continue;
    }
    for (const StringRef header : entry.headers) {
      for (const std::string& systemDirectory : request.systemDirectories) {
        if (!header.starts_with(systemDirectory + "/")) continue;
        const std::string rival = userDirectory + header.substr(systemDirectory.size()).str();
        if (fs::exists(rival)) return true;
        report.absentFiles.push_back(rival);
      }
    }
  }
  return false;
}

}  // namespace

std::optional<std::string> findPrelude(const PreludeRequest& request, PreludeBuilder build,
                                       Report& report) {
  // A macro that matters can bring in text that makes another one matter.
  std::string identifiers;
  while (true) {
    const Macros macros = macrosThatMatter(request.macros, identifiers);
    const auto entry = obtain(request, macros, build);
    if (!entry) return std::nullopt;
    identifiers += entry->identifiers;
    if (macrosThatMatter(request.macros, identifiers) != macros) continue;
    if (isShadowed(*entry, request, report)) return std::nullopt;
    llvm::append_range(report.systemFiles, entry->headers);
    return entry->file;
  }
}

bool installPrelude(const PreludeRequest& request, PreludeBuilder build) {
  const Macros macros = macrosThatMatter(request.macros, "");
  const std::string stem = installedPath(kInstalledDirectory) + "/" + nameOf(request, macros);
  return load(stem) || store(stem, macros, build);
}

}  // namespace heddle::compiler
