// What is remembered of one access, in 63 bits.
//
// Checked work takes turns, so one counter orders all of it. The counter moves on at each turn and
// each synchronisation, and Timeline knows whose turn any moment was. With the time in the top
// bits, "it came before that barrier" is one comparison.
#pragma once

#include <cstdint>

namespace heddle::check {

using Time = std::int64_t;
using Record = std::int64_t;  // 0 for none.

enum class Strength : std::uint8_t { Plain, Volatile, BlockAtomic, Atomic };

namespace record {

// In a read, other lanes of the warp have read too. In a write, others have written the same value.
inline constexpr Record kSeveral = 1;
inline constexpr unsigned kStrengthShift = 1;
inline constexpr unsigned kLineShift = 3;
inline constexpr unsigned kThreadShift = 15;
inline constexpr unsigned kTimeShift = 25;
inline constexpr Record kStrengthBits = Record{3} << kStrengthShift;
inline constexpr Record kThreadBits = Record{1023} << kThreadShift;
inline constexpr Record kWarpBits = Record{1023 - 31} << kThreadShift;
inline constexpr Time kLastTime = (Time{1} << (63 - kTimeShift)) - 1;

// Below every record of that time, and above every earlier one.
constexpr Record at(Time time) { return time << kTimeShift; }
constexpr Record byThread(unsigned thread) { return Record{thread} << kThreadShift; }
constexpr Record describing(unsigned line, Strength strength) {
  return Record{line} << kLineShift | Record(strength) << kStrengthShift;
}

constexpr Time timeOf(Record record) { return record >> kTimeShift; }
constexpr unsigned threadOf(Record record) { return (record & kThreadBits) >> kThreadShift; }
constexpr unsigned lineOf(Record record) { return (record >> kLineShift) & 0xFFF; }
constexpr Strength strengthOf(Record record) { return Strength((record >> kStrengthShift) & 3); }

}  // namespace record
}  // namespace heddle::check
