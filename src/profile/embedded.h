// The data files of this folder. CMakeLists.txt builds them in, so none is looked for at run time.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace heddle::profile {

struct EmbeddedFile {
  std::string_view path;  // From src/profile.
  std::string_view text;
};

std::span<const EmbeddedFile> embeddedFiles();

inline std::optional<std::string_view> findEmbedded(std::string_view path) {
  for (const EmbeddedFile& file : embeddedFiles()) {
    if (file.path == path) return file.text;
  }
  return std::nullopt;
}

}  // namespace heddle::profile
