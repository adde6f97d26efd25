// Which optimisations are on, and which stages are printed.
#pragma once

#include <cstdint>

#include "codegen/abi.h"

namespace heddle::codegen {

enum class Optimisation : std::uint8_t {
#define OPTIMISATION(id, name) id,
#include "codegen/settings.def"
};

enum class Stage : std::uint8_t {
#define STAGE(id, name) id,
#include "codegen/settings.def"
};

class Settings {
 public:
  // Fails on a name that it doesn't know.
  explicit Settings(const Request& request);

  [[nodiscard]] bool allow(Optimisation which) const { return (off_ >> unsigned(which) & 1) == 0; }
  [[nodiscard]] bool dump(Stage stage) const { return (dumped_ >> unsigned(stage) & 1) != 0; }
  void disable(Optimisation which) { off_ |= 1U << unsigned(which); }
  static const char* nameOf(Stage stage);

 private:
  std::uint32_t off_;
  std::uint32_t dumped_;
};

}  // namespace heddle::codegen
