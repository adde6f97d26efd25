// Keeps one finding for each place, counts its repeats, and writes the findings out.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>

#include "check/report/options.h"

namespace heddle::check {

class Reporter {
 public:
  // Equal for repeats, and cheap to make. Findings with different keys may still share a place.
  using Key = std::array<std::uint64_t, 3>;

  explicit Reporter(const Options& options) : options_(options) { save(); }

  // `describe` returns the Finding, and is called only the first time.
  template <class Describe>
  void note(Kind kind, const Key& key, Describe describe) {
    const auto [entry, isNew] = byKey_.try_emplace({kind, key});
    if (isNew && !options_.ignores(kind)) {
      Finding finding = describe();
      finding.kind = kind;
      entry->second = add(std::move(finding));
    }
    if (entry->second != nullptr) ++entry->second->count;
  }

  // Prints and saves the new findings, so that they survive a crash.
  void flush();
  // Returns whether anything was found.
  bool finish();

 private:
  Finding* add(Finding finding);
  void save() const;

  const Options& options_;
  std::map<std::pair<Kind, Key>, Finding*> byKey_;
  std::deque<Finding> findings_;
  std::size_t printed_ = 0;
};

}  // namespace heddle::check
