// A command's folder holds the list of files that its last build depended on, and programs named
// by the contents of those files:
//
//   heddle/programs-1/COMMAND-HASH/inputs
//   heddle/programs-1/COMMAND-HASH/blur-CONTENTS-HASH
//
// Files appear by renaming, so runs at the same time never see half of one.
#include "cli/program_cache.h"

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <fstream>
#include <sstream>

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// A superseded program stays a moment, in case another run has just found it.
constexpr auto kKeepSuperseded = 1min;
constexpr auto kKeepCommand = 30 * 24h;

// Besides its arguments, these steer the compiler.
constexpr std::array kCompilerVariables = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH",
    "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH",    "LIBRARY_PATH"};

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string hashOf(const std::string& bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hashOfFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return "absent";
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return hashOf(std::move(bytes).str());
}

Strings readList(const fs::path& path) {
  Strings items;
  std::ifstream file(path, std::ios::binary);
  for (std::string item; std::getline(file, item, '\0');) items.push_back(item);
  return items;
}

fs::path cacheRoot() {
  const fs::path chosen = environment("XDG_CACHE_HOME");
  const fs::path home = environment("HOME");
  if (!chosen.is_absolute() && home.empty()) return {};
  return (chosen.is_absolute() ? chosen : home / ".cache") / "heddle" / "programs-1";
}

void removeOlderThan(const fs::path& directory, fs::file_time_type::duration age) {
  const auto limit = fs::file_time_type::clock::now() - age;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
    if (entry.last_write_time(error) < limit && !error) fs::remove_all(entry, error);
  }
}

void publish(const fs::path& from, const fs::path& to) {
  const fs::path partial = fmt::format("{}.{}", to.string(), getpid());
  fs::copy_file(from, partial, fs::copy_options::overwrite_existing);
  fs::rename(partial, to);
}

}  // namespace

ProgramCache::ProgramCache(const Strings& command, const std::string& programName)
    : directory_(cacheRoot()), programName_(programName) {
  if (directory_.empty()) return;
  std::string key = fs::current_path().string() + '\0' +
                    std::to_string(fs::last_write_time(command.front()).time_since_epoch().count());
  for (const char* name : kCompilerVariables) key += '\0' + environment(name);
  for (const std::string& argument : command) key += '\0' + argument;
  directory_ /= hashOf(key);
}

ProgramCache::Path ProgramCache::programFor(const Strings& inputs) const {
  std::string key;
  for (const std::string& input : inputs) key += input + '\0' + hashOfFile(input);
  return directory_ / (programName_ + "-" + hashOf(key));
}

std::optional<ProgramCache::Path> ProgramCache::find() const {
  if (directory_.empty()) return std::nullopt;
  const Path program = programFor(readList(directory_ / "inputs"));
  return access(program.c_str(), X_OK) == 0 ? std::optional(program) : std::nullopt;
}

std::optional<ProgramCache::Path> ProgramCache::store(const Path& program, const Path& inputList,
                                                      fs::file_time_type buildStart) const {
  if (directory_.empty()) return std::nullopt;
  const Strings inputs = readList(inputList);
  const Path cached = programFor(inputs);
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (fs::last_write_time(input, absent) > buildStart && !absent) return std::nullopt;
  }
  try {
    if (fs::create_directories(directory_)) removeOlderThan(directory_.parent_path(), kKeepCommand);
    removeOlderThan(directory_, kKeepSuperseded);
    publish(program, cached);
    publish(inputList, directory_ / "inputs");
  } catch (const fs::filesystem_error&) {
    return std::nullopt;
  }
  return access(cached.c_str(), X_OK) == 0 ? std::optional(cached) : std::nullopt;
}

}  // namespace heddle::cli
