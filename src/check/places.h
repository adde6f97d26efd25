// Finds the user's source lines: of host calls from their stacks, and their text from the files.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "check/report/finding.h"

namespace heddle::check {

// Taking one is quick. It is turned into lines only if a finding needs it.
struct HostStack {
  std::array<std::uintptr_t, 20> calls{};  // An address inside each, innermost first.

  // Without the frames of Heddle's own libraries. It may be taken in a signal handler.
  static HostStack here();
  [[nodiscard]] std::uint64_t hash() const;
};

struct SourceLine {
  std::string file;
  std::uint32_t line = 0;
};

class Places {
 public:
  Location locate(const SourceLine& place, std::string label);
  // The innermost call in the user's own code.
  Location locate(const HostStack& stack, std::string label);
  // What led to that call, if it lies in a function other than main.
  std::vector<Location> callersOf(const HostStack& stack);
  // The text from a line to the end of its statement.
  std::string statementAt(const Location& location);

 private:
  std::vector<SourceLine> userLinesOf(const HostStack& stack);
  void symbolize(const HostStack& stack);
  const std::vector<std::string>& linesOf(const std::string& file);

  std::map<std::uintptr_t, std::vector<SourceLine>> userLines_;
  std::map<std::string, std::vector<std::string>> files_;
};

// Whether a file is one of Heddle's, CCCL's or the system's headers.
bool isLibraryFile(const std::string& path);

}  // namespace heddle::check
