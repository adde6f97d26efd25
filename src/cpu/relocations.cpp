#include "cpu/relocations.h"

#include <array>
#include <cstring>

namespace heddle::cpu {
namespace {

template <class T>
bool store(std::uint8_t* place, T value) {
  std::memcpy(place, &value, sizeof(value));
  return true;
}

}  // namespace

#if defined(__x86_64__)

void writeStub(std::uint8_t* stub, std::uint64_t target) {
  constexpr std::array<std::uint8_t, 6> kJump{0xff, 0x25, 0, 0, 0, 0};  // jmp *0(%rip)
  store(stub, kJump);
  store(stub + sizeof(kJump), target);
}

bool apply(const Relocation& relocation) {
  const auto [type, place, symbol, nearby, slot, addend] = relocation;
  const auto here = reinterpret_cast<std::uint64_t>(place);
  switch (type) {
    case R_X86_64_NONE: return true;
    case R_X86_64_64: return store(place, symbol + addend);
    case R_X86_64_PC64: return store(place, symbol + addend - here);
    case R_X86_64_PC32:
    case R_X86_64_PLT32: return store(place, std::uint32_t(nearby + addend - here));
    case R_X86_64_GOTPCREL:
    case R_X86_64_GOTPCRELX:
    case R_X86_64_REX_GOTPCRELX: return store(place, std::uint32_t(slot + addend - here));
    default: return false;
  }
}

#else

namespace {

// Replaces `width` bits of an instruction, from bit `first` up.
bool setField(std::uint8_t* place, unsigned first, unsigned width, std::uint64_t value) {
  std::uint32_t instruction = 0;
  std::memcpy(&instruction, place, sizeof(instruction));
  const std::uint32_t mask = ((1U << width) - 1) << first;
  return store(place, (instruction & ~mask) | (std::uint32_t(value << first) & mask));
}

bool setAdr(std::uint8_t* place, std::uint64_t value) {
  return setField(place, 29, 2, value) && setField(place, 5, 19, value >> 2);
}

bool setPage(std::uint8_t* place, std::uint64_t target) {
  return setAdr(place, (target >> 12) - (reinterpret_cast<std::uint64_t>(place) >> 12));
}

bool setPageOffset(std::uint8_t* place, std::uint64_t target, unsigned accessBytes) {
  return setField(place, 10, 12, (target & 0xfff) / accessBytes);
}

}  // namespace

void writeStub(std::uint8_t* stub, std::uint64_t target) {
  constexpr std::array<std::uint32_t, 2> kJump{0x58000050, 0xd61f0200};  // ldr x16, .+8; br x16
  store(stub, kJump);
  store(stub + sizeof(kJump), target);
}

bool apply(const Relocation& relocation) {
  const auto [type, place, symbol, nearby, slot, addend] = relocation;
  const std::uint64_t target = nearby + addend;
  const std::uint64_t distance = target - reinterpret_cast<std::uint64_t>(place);
  switch (type) {
    case R_AARCH64_NONE: return true;
    case R_AARCH64_ABS64: return store(place, symbol + addend);
    case R_AARCH64_PREL64: return store(place, distance);
    case R_AARCH64_PREL32: return store(place, std::uint32_t(distance));
    case R_AARCH64_CALL26:
    case R_AARCH64_JUMP26: return setField(place, 0, 26, distance >> 2);
    case R_AARCH64_CONDBR19:
    case R_AARCH64_LD_PREL_LO19: return setField(place, 5, 19, distance >> 2);
    case R_AARCH64_TSTBR14: return setField(place, 5, 14, distance >> 2);
    case R_AARCH64_ADR_PREL_LO21: return setAdr(place, distance);
    case R_AARCH64_ADR_PREL_PG_HI21: return setPage(place, target);
    case R_AARCH64_ADD_ABS_LO12_NC:
    case R_AARCH64_LDST8_ABS_LO12_NC: return setPageOffset(place, target, 1);
    case R_AARCH64_LDST16_ABS_LO12_NC: return setPageOffset(place, target, 2);
    case R_AARCH64_LDST32_ABS_LO12_NC: return setPageOffset(place, target, 4);
    case R_AARCH64_LDST64_ABS_LO12_NC: return setPageOffset(place, target, 8);
    case R_AARCH64_LDST128_ABS_LO12_NC: return setPageOffset(place, target, 16);
    case R_AARCH64_ADR_GOT_PAGE: return setPage(place, slot);
    case R_AARCH64_LD64_GOT_LO12_NC: return setPageOffset(place, slot, 8);
    default: return false;
  }
}

#endif

}  // namespace heddle::cpu
