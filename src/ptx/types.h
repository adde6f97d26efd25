// PTX's small vocabularies: types, state spaces and special registers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace heddle::ptx {

// clang-format off
enum class Type : std::uint8_t {
  Pred, B8, B16, B32, B64, U8, U16, U32, U64, S8, S16, S32, S64, F32, F64, F16, F16x2, B128,
  U16x2, S16x2, Bf16, Bf16x2, Tf32, E4m3, E5m2, E4m3x2, E5m2x2, U4, S4, U2, S2, B1,
};
// clang-format on

inline constexpr auto kTypeNames = std::to_array<std::string_view>(
    {"pred",  "b8",     "b16",    "b32",   "b64",  "u8",     "u16",  "u32",
     "u64",   "s8",     "s16",    "s32",   "s64",  "f32",    "f64",  "f16",
     "f16x2", "b128",   "u16x2",  "s16x2", "bf16", "bf16x2", "tf32", "e4m3",
     "e5m2",  "e4m3x2", "e5m2x2", "u4",    "s4",   "u2",     "s2",   "b1"});

constexpr unsigned bitsOf(Type type) {
  constexpr std::array<unsigned, kTypeNames.size()> kBits = {
      1,  8,   16, 32, 64, 8,  16, 32, 64, 8,  16, 32, 64, 32, 64, 16,
      32, 128, 32, 32, 16, 32, 32, 8,  8,  16, 16, 4,  4,  2,  2,  1};
  return kBits[size_t(type)];
}

// The type of each half of a pair, and any other type itself.
constexpr Type elementOf(Type type) {
  switch (type) {
    case Type::U16x2: return Type::U16;
    case Type::S16x2: return Type::S16;
    case Type::F16x2: return Type::F16;
    case Type::Bf16x2: return Type::Bf16;
    case Type::E4m3x2: return Type::E4m3;
    case Type::E5m2x2: return Type::E5m2;
    default: return type;
  }
}
constexpr bool isPacked(Type type) { return elementOf(type) != type; }
constexpr bool isSigned(Type type) {
  type = elementOf(type);
  return (type >= Type::S8 && type <= Type::S64) || type == Type::S4 || type == Type::S2;
}
constexpr bool isFloat(Type type) { return type == Type::F32 || type == Type::F64; }
// A floating-point type of 16 bits or fewer, or a pair of them. Registers hold these as bits.
constexpr bool isSmallFloat(Type type) {
  type = elementOf(type);
  return type == Type::F16 || type == Type::Bf16 || type == Type::E4m3 || type == Type::E5m2;
}

enum class Space : std::uint8_t { Generic, Global, Shared, Local, Const, Param };

inline constexpr std::array<std::string_view, 6> kSpaceNames = {"",      "global", "shared",
                                                                "local", "const",  "param"};

// Each X is followed by its Y and its Z.
enum class Special : std::uint8_t {
  TidX,
  TidY,
  TidZ,
  NtidX,
  NtidY,
  NtidZ,
  CtaidX,
  CtaidY,
  CtaidZ,
  NctaidX,
  NctaidY,
  NctaidZ,
  LaneId,
  WarpId,
  NwarpId,
  SmId,
  NsmId,
  LanemaskEq,
  LanemaskLt,
  LanemaskLe,
  LanemaskGt,
  LanemaskGe,
  Clock,
  Clock64,
  GlobalTimer,
  DynamicSharedSize,
  TotalSharedSize,
  Envreg1,  // With Envreg2, the high and low halves of a cooperative launch's workspace.
  Envreg2,
  ClockHigh,
  GlobalTimerHigh,
  GridId,
};

inline constexpr auto kSpecialNames =
    std::to_array<std::string_view>({"%tid.x",           "%tid.y",
                                     "%tid.z",           "%ntid.x",
                                     "%ntid.y",          "%ntid.z",
                                     "%ctaid.x",         "%ctaid.y",
                                     "%ctaid.z",         "%nctaid.x",
                                     "%nctaid.y",        "%nctaid.z",
                                     "%laneid",          "%warpid",
                                     "%nwarpid",         "%smid",
                                     "%nsmid",           "%lanemask_eq",
                                     "%lanemask_lt",     "%lanemask_le",
                                     "%lanemask_gt",     "%lanemask_ge",
                                     "%clock",           "%clock64",
                                     "%globaltimer",     "%dynamic_smem_size",
                                     "%total_smem_size", "%envreg1",
                                     "%envreg2",         "%clock_hi",
                                     "%globaltimer_hi",  "%gridid"});

// The enumerator whose place in `names` holds `name`.
template <class Enum, size_t N>
constexpr std::optional<Enum> findName(const std::array<std::string_view, N>& names,
                                       std::string_view name) {
  for (size_t i = 0; i < N; ++i) {
    if (names[i] == name) return Enum(i);
  }
  return std::nullopt;
}

}  // namespace heddle::ptx
