// What every stage may need to know about the compilation that it is part of.
#pragma once

#include "codegen/abi.h"
#include "codegen/machine.h"
#include "codegen/settings.h"

namespace heddle::codegen {

struct Job {
  explicit Job(const Request& asked) : request(asked), settings(asked), machine(asked.cpu) {}

  [[nodiscard]] bool allows(Optimisation which) const { return settings.allow(which); }

  const Request& request;
  Settings settings;
  Machine machine;
};

}  // namespace heddle::codegen
