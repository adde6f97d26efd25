// Turns NVRTC's options into heddle-nvcc's.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::nvrtc {

struct Settings {
  std::vector<std::string> flags;
  bool wantsCubin = false;
  bool searchesSourceFolder = true;
  std::string problem;  // Empty if every option is valid.
};

Settings readOptions(std::span<const char* const> options);

// As the value of a flag, which nvcc would otherwise split at its commas.
std::string asOneItem(std::string_view value);

}  // namespace heddle::nvrtc
