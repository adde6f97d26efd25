// The part of loading an object that depends on the processor, from the x86-64 System V ABI and
// "ELF for the Arm 64-bit Architecture".
#pragma once

#include <elf.h>

#include <cstdint>

namespace heddle::cpu {

#if defined(__x86_64__)
inline constexpr unsigned kHostMachine = EM_X86_64;
#elif defined(__aarch64__)
inline constexpr unsigned kHostMachine = EM_AARCH64;
#else
#error "The CPU device needs x86-64 or AArch64."
#endif

inline constexpr std::uint64_t kStubBytes = 16;

struct Relocation {
  std::uint32_t type;
  std::uint8_t* place;
  std::uint64_t symbol;  // The symbol's address.
  std::uint64_t nearby;  // The same, or its stub if it lies outside the object.
  std::uint64_t slot;    // The address of a word that holds `symbol`.
  std::int64_t addend;
};

// Writes code that jumps to `target`, however far away it is.
void writeStub(std::uint8_t* stub, std::uint64_t target);

// Returns false if the type is unknown.
bool apply(const Relocation& relocation);

}  // namespace heddle::cpu
