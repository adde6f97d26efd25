// Keeps compiled kernels between runs, one file each, for any number of processes at once.
//
// A file is a checksum followed by the object, and appears by renaming, so a reader sees all of it
// or none. Files are spread over 16 folders by their key. Each folder has a share of the capacity,
// and a write trims only its own, dropping what has gone unused longest. Every failure is a miss.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace heddle::cpu {

using Digest = std::array<std::uint64_t, 2>;

Digest digestOf(std::string_view bytes);

class DiskCache {
 public:
  static constexpr std::uint64_t kDefaultCapacityBytes = 256 << 20;

  // Under XDG_CACHE_HOME, or else ~/.cache. Empty if neither is known.
  static std::string defaultFolder();

  // With an empty folder name, nothing is kept.
  explicit DiskCache(std::string folder, std::uint64_t capacityBytes = kDefaultCapacityBytes)
      : folder_(std::move(folder)), capacityBytes_(capacityBytes) {}

  [[nodiscard]] std::optional<std::string> read(const Digest& key) const;
  void write(const Digest& key, std::string_view object) const;

 private:
  [[nodiscard]] std::string pathOf(const Digest& key) const;

  std::string folder_;
  std::uint64_t capacityBytes_;
};

}  // namespace heddle::cpu
