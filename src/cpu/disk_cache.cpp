#include "cpu/disk_cache.h"

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

#include "cpu/machine.h"

namespace heddle::cpu {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kVersionedFolder = "/heddle/kernels-v1";
constexpr unsigned kShards = 16;

// It covers the key too, so that a file under the wrong name counts as damaged.
std::uint64_t checksum(const Digest& key, std::string_view object) {
  return XXH3_64bits_withSeed(object.data(), object.size(), key[0] ^ key[1]);
}

void trim(const fs::path& folder, std::uint64_t capacityBytes) {
  struct Entry {
    fs::file_time_type used;
    std::uint64_t bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); !error && file != fs::directory_iterator();
       file.increment(error)) {
    std::error_code gone;
    Entry entry{file->last_write_time(gone), file->file_size(gone), file->path()};
    if (!gone) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uint64_t keptBytes = 0;
  for (const Entry& entry : entries) {
    // The newest stays, whatever its size.
    const bool newest = keptBytes == 0;
    keptBytes += entry.bytes;
    if (!newest && keptBytes > capacityBytes) fs::remove(entry.path, error);
  }
}

}  // namespace

Digest digestOf(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

std::string DiskCache::defaultFolder() {
  // The XDG specification says to ignore a relative path.
  std::string base = environment("XDG_CACHE_HOME");
  if (!base.starts_with('/')) {
    const std::string home = environment("HOME");
    if (home.empty()) return "";
    base = home + "/.cache";
  }
  return base.append(kVersionedFolder);
}

std::string DiskCache::pathOf(const Digest& key) const {
  return fmt::format("{}/{:x}/{:016x}{:016x}", folder_, key[0] % kShards, key[1], key[0]);
}

std::optional<std::string> DiskCache::read(const Digest& key) const {
  if (folder_.empty()) return std::nullopt;
  const fs::path path = pathOf(key);
  std::error_code error;
  const std::uint64_t fileBytes = fs::file_size(path, error);
  std::uint64_t stored = 0;
  if (error || fileBytes < sizeof(stored) || fileBytes > capacityBytes_) return std::nullopt;

  std::string object(fileBytes - sizeof(stored), '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(&stored), sizeof(stored));
  file.read(object.data(), std::ssize(object));
  if (!file || stored != checksum(key, object)) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return object;
}

void DiskCache::write(const Digest& key, std::string_view object) const {
  if (folder_.empty()) return;
  const fs::path path = pathOf(key);
  std::error_code error;
  fs::create_directories(path.parent_path(), error);

  const fs::path draft = fmt::format("{}.{}", path.native(), gettid());
  const std::uint64_t sum = checksum(key, object);
  std::ofstream file(draft, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&sum), sizeof(sum));
  file << object;
  file.close();
  if (file) fs::rename(draft, path, error);
  if (!file || error) fs::remove(draft, error);
  trim(path.parent_path(), capacityBytes_ / kShards);
}

}  // namespace heddle::cpu
