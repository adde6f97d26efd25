// All that the profiler reads from a kernel's PTX, once, before its first launch. It keeps no
// pointer into the module, which the program may unload.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "profile/code/requests.h"
#include "profile/counts.h"
#include "ptx/layout.h"

namespace heddle::profile {

struct SourceLine {
  std::string file;  // Empty if the PTX names none.
  std::uint32_t line = 0;
};

// What a line is charged each time that a warp runs a basic block.
struct Charge {
  std::uint32_t line = 0;  // Index into KernelCode::lines.
  Counter counter{};
  bool forEachLane = false;
  double amount = 0;
};

// One for each of ptx::KernelResources::sites().
struct SiteCode {
  std::uint32_t line = 0;
  std::optional<std::vector<Piece>> pieces;  // If the access is not one request as written.
  bool addsFloats = false;                   // For an atomic.
  // For the first instruction of a basic block.
  std::vector<Charge> charges;
  std::uint32_t nominalCycles = 0;  // Only for comparing one warp's length with another's.
};

struct KernelCode {
  std::string name;
  std::uint32_t registers = 0;
  std::vector<SourceLine> lines;
  std::vector<SiteCode> sites;
};

KernelCode readKernel(const ptx::Module& module, const ptx::KernelResources& resources);

}  // namespace heddle::profile
