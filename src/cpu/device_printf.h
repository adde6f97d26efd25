// A kernel's printf, which formats at once and holds the text until the host synchronises.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace heddle::cpu {

// Gives the bytes at an address that a kernel passed.
using AddressReader = std::function<const char*(std::uint64_t)>;

// Appends to `text`, and returns what printf does on a GPU: the number of arguments used, or -1 for
// a null format. Each argument is 4 or 8 bytes, aligned to its size.
int formatPrintf(std::string& text, std::uint64_t format, std::uint64_t arguments,
                 const AddressReader& read);

// The output of finished kernels, on its way to stdout.
class Console {
 public:
  void append(std::string_view text);
  void flush();

 private:
  void write();

  std::mutex mutex_;
  std::atomic<bool> hasText_ = false;
  std::string text_;
};

// The output of one launch. It is put in the order of the blocks, so that it does not vary with the
// number of workers.
class LaunchOutput {
 public:
  void append(std::uint64_t block, std::string_view text, Console& console);
  // Nothing may be appending.
  void moveTo(Console& console);

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, std::string> textByBlock_;
  std::size_t bytes_ = 0;
};

}  // namespace heddle::cpu
