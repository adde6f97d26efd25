// What the checker works out once about a kernel's PTX. It outlives the module, for reports.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "check/places.h"
#include "check/record.h"
#include "ptx/layout.h"

namespace heddle::check {

struct LocalArray {
  std::string name;
  std::uint32_t offset = 0;  // In a thread's frame.
  std::uint32_t bytes = 0;
};

struct SiteFacts {
  static constexpr std::int32_t kNoArray = -1;

  std::uint32_t line = 0;  // Index into KernelFacts::lines.
  std::int32_t localArray = kNoArray;
  Strength strength = Strength::Plain;
  bool releases = false;    // The access is its own fence.
  bool blockScope = false;  // The fence orders only the block's own threads.
};

struct KernelFacts {
  KernelFacts(const ptx::Module& module, const ptx::KernelResources& resources);

  std::string name;
  bool isFromLibrary = false;  // Thrust or CUB wrote it, though it may call the user's code.
  std::vector<std::string> parameterTypes;  // As C++ spells them. Empty for extern "C".
  std::vector<SiteFacts> sites;
  std::vector<SourceLine> lines;
  std::vector<LocalArray> localArrays;
};

// For each of the function's registers, the array that it surely points into, or kNoArray.
std::vector<std::int32_t> findLocalArrays(const ptx::Function& kernel,
                                          std::vector<LocalArray>& arrays);

// A variable's name as the source has it: "tile" for _ZZ4blurPfE4tile.
std::string variableName(const std::string& symbol);

}  // namespace heddle::check
