// The programs that `heddle run` has built.
#pragma once

#include <filesystem>
#include <optional>

#include "cli/commands.h"

namespace heddle::cli {

// The programs built by one compiler command. A cache that can't be used stays empty.
class ProgramCache {
 public:
  using Path = std::filesystem::path;

  ProgramCache(const Strings& command, const std::string& programName);

  // The program, if no file that its build read or looked for has changed.
  [[nodiscard]] std::optional<Path> find() const;

  // Returns the cached copy. `inputList` is from heddle-nvcc --list-inputs. Nothing is stored if an
  // input changed after `buildStart`, since the compiler may have read either version.
  [[nodiscard]] std::optional<Path> store(const Path& program, const Path& inputList,
                                          std::filesystem::file_time_type buildStart) const;

 private:
  [[nodiscard]] Path programFor(const Strings& inputs) const;

  Path directory_;
  std::string programName_;
};

}  // namespace heddle::cli
