// Places a relocatable ELF object from the code generator in memory, ready to run.
//
// The objects are position-independent and use the small code model, so the sections go side by
// side in one mapping. Each symbol also gets a slot there for its address and a stub that jumps to
// it, which puts the C library's functions within reach:
//
//     | code, stubs (executable) | constants, slots (read-only) |
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace heddle::cpu {

class LoadedObject {
 public:
  // Returns null, and names the cause in `error`, if the object cannot be loaded.
  static std::unique_ptr<LoadedObject> load(std::string_view object, std::string& error);

  LoadedObject() = default;
  LoadedObject(const LoadedObject&) = delete;
  LoadedObject& operator=(const LoadedObject&) = delete;
  ~LoadedObject();

  // The address of a global symbol, or null.
  [[nodiscard]] void* find(const std::string& name) const;

 private:
  class Loader;

  std::span<std::uint8_t> image_;
  std::shared_ptr<void> shown_;  // To a debugger.
  std::map<std::string, void*> symbols_;
};

}  // namespace heddle::cpu
