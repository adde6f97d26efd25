// The rules are those of "Formatted Output" in the CUDA programming guide: the host's C library
// formats each conversion, and those after the 32nd argument are printed as they stand.

#include "cpu/device_printf.h"

#include <cstdio>
#include <cstring>
#include <utility>

#include "cpu/range_allocator.h"

namespace heddle::cpu {
namespace {

constexpr int kMaxArguments = 32;

// A GPU overwrites old text when its buffer is full. Here the text is written early instead.
constexpr std::size_t kHeldBytes = 8 << 20;

bool isOneOf(char character, std::string_view set) {
  return set.find(character) != std::string_view::npos;
}

class Formatter {
 public:
  Formatter(std::string& text, std::uint64_t arguments, const AddressReader& read)
      : text_(text), arguments_(arguments), read_(read) {}

  int format(std::string_view format) {
    rest_ = format;
    while (!rest_.empty()) {
      text_ += take(rest_.find('%'));
      if (!rest_.empty()) convert();
    }
    return count_;
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view takeAll(std::string_view set) { return take(rest_.find_first_not_of(set)); }

  template <class T>
  T nextArgument() {
    offset_ = alignUp(offset_, sizeof(T));
    T value{};
    // A format with more conversions than arguments is a common slip, and survives on a GPU.
    if (arguments_ != 0) std::memcpy(&value, read_(arguments_ + offset_), sizeof(T));
    offset_ += sizeof(T);
    ++count_;
    return value;
  }

  template <class T>
  void print(const std::string& conversion, T value) {
    const int length = std::snprintf(nullptr, 0, conversion.c_str(), value);
    if (length <= 0) return;
    const std::size_t start = text_.size();
    text_.resize(start + length);
    std::snprintf(&text_[start], length + 1, conversion.c_str(), value);
  }

  // Replaces each * with its argument. A negative precision counts as none.
  std::string fillStars(std::string_view options) {
    std::string filled = "%";
    for (const char character : options) {
      if (character != '*') {
        filled += character;
      } else if (const int value = nextArgument<int>(); value < 0 && filled.ends_with('.')) {
        filled.pop_back();
      } else {
        filled += std::to_string(value);
      }
    }
    return filled;
  }

  // %[flags][width][.precision][size]type
  void convert() {
    const std::string_view start = rest_;
    take(1);
    const std::string_view options = takeAll("#0-+ 123456789.*");
    const std::string_view size = takeAll("hlLzjt");
    const char type = rest_.empty() ? '\0' : take(1).front();
    if (type == '%') {
      text_ += '%';
      return;
    }
    if (count_ >= kMaxArguments || !isOneOf(type, "cdiouxXpeEfFgGaAs")) {
      text_ += start.substr(0, start.size() - rest_.size());
      return;
    }
    const std::string prefix = fillStars(options);
    if (type == 's') {
      const auto address = nextArgument<std::uint64_t>();
      print(prefix + type, address != 0 ? read_(address) : "(null)");
    } else if (type == 'p') {
      print(prefix + type, nextArgument<void*>());
    } else if (isOneOf(type, "eEfFgGaA")) {
      print(prefix + type, nextArgument<double>());
    } else if (type == 'c' || size.empty()) {
      print(prefix + type, nextArgument<int>());
    } else if (size.front() == 'h') {
      print(prefix + (size == "hh" ? "hh" : "h") + type, nextArgument<int>());
    } else {
      print(prefix + "ll" + type, nextArgument<long long>());
    }
  }

  std::string& text_;
  std::uint64_t arguments_;
  const AddressReader& read_;
  std::string_view rest_;
  std::uint64_t offset_ = 0;
  int count_ = 0;
};

}  // namespace

int formatPrintf(std::string& text, std::uint64_t format, std::uint64_t arguments,
                 const AddressReader& read) {
  return format == 0 ? -1 : Formatter(text, arguments, read).format(read(format));
}

void Console::append(std::string_view text) {
  const std::lock_guard lock(mutex_);
  text_ += text;
  hasText_ = true;
  if (text_.size() > kHeldBytes) write();
}

void Console::flush() {
  if (!hasText_) return;
  const std::lock_guard lock(mutex_);
  write();
}

void Console::write() {
  std::fwrite(text_.data(), 1, text_.size(), stdout);
  std::fflush(stdout);
  text_.clear();
  hasText_ = false;
}

void LaunchOutput::append(std::uint64_t block, std::string_view text, Console& console) {
  const std::lock_guard lock(mutex_);
  textByBlock_[block] += text;
  bytes_ += text.size();
  if (bytes_ > kHeldBytes) moveTo(console);
}

void LaunchOutput::moveTo(Console& console) {
  for (const auto& [block, text] : std::exchange(textByBlock_, {})) console.append(text);
  bytes_ = 0;
}

}  // namespace heddle::cpu
