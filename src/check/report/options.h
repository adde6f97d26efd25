// The options of `heddle check`, which HEDDLE_CHECK takes too.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "check/report/finding.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's name.
class App;
}

namespace heddle::check {

// Names the folder through which the command gives its options to each process of the program,
// and gets their findings back.
inline constexpr const char* kFolderVariable = "HEDDLE_CHECK_FOLDER";

struct Options {
  std::string json;
  std::string sarif;
  std::vector<std::string> ignored;  // Each is KIND, KIND@FILE or KIND@FILE:LINE.
  std::uint64_t schedule = 0;
  bool sameValue = false;
  bool debug = false;
  std::string folder;  // Empty unless the command started the program.

  void addTo(CLI::App& app);
  // From the command's folder if there is one, and otherwise from HEDDLE_CHECK's value. Throws
  // std::exception if it makes no sense.
  static Options ofThisProcess(const std::string& setting);
  void save() const;

  [[nodiscard]] bool ignores(Kind kind) const;
  [[nodiscard]] bool ignores(const Finding& finding) const;
  // Writes the files that were asked for.
  void write(std::span<const Finding> findings) const;
};

}  // namespace heddle::check
