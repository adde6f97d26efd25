// What kernels ask of the device: printf, the heap, and directed rounding.

#include <gtest/gtest.h>

#include <bit>
#include <cfenv>
#include <cstring>

#include "cpu/device_heap.h"
#include "cpu/device_printf.h"
#include "cpu/rounding.h"

namespace heddle::cpu {
namespace {

using Printed = std::pair<std::string, int>;

// Packs the arguments as a kernel does.
template <class... Arguments>
Printed devicePrintf(const char* format, Arguments... arguments) {
  std::array<char, 512> packed{};
  [[maybe_unused]] std::size_t offset = 0;
  ((offset = alignUp(offset, sizeof(arguments)),
    std::memcpy(&packed[offset], static_cast<const void*>(&arguments), sizeof(arguments)),
    offset += sizeof(arguments)),
   ...);
  std::string text;
  const int count = formatPrintf(
      text, std::bit_cast<std::uint64_t>(format), std::bit_cast<std::uint64_t>(packed.data()),
      [](std::uint64_t address) { return std::bit_cast<char*>(address); });
  return {text, count};
}

TEST(DevicePrintf, FormatsAsCDoesAndCountsArguments) {
  EXPECT_EQ(devicePrintf("%d %5.2f %c %lld%%", -1, 2.5, int('x'), 1LL << 40),
            Printed("-1  2.50 x 1099511627776%", 4));
  EXPECT_EQ(devicePrintf("%hd %hhu %zu %#06x", 65537, 257, std::size_t{7}, 10),
            Printed("1 1 7 0x000a", 4));
  EXPECT_EQ(devicePrintf("[%*d] [%*d] [%.*f] [%.*f]", 3, 1, -3, 1, 1, 0.25, -1, 0.25).first,
            "[  1] [1  ] [0.2] [0.250000]");
  EXPECT_EQ(devicePrintf("%.2s %s", "text", nullptr).first, "te (null)");
  EXPECT_EQ(devicePrintf("%5000d", 1).first.size(), 5000);
  EXPECT_EQ(devicePrintf(nullptr), Printed("", -1));
}

TEST(DevicePrintf, PrintsWhatItCannotConvertAsItStands) {
  EXPECT_EQ(devicePrintf("%n %y %d 5%", 1), Printed("%n %y 1 5%", 1));
  std::string format;
  for (int i = 0; i < 33; ++i) format += "%d";
  EXPECT_EQ(devicePrintf(format.c_str()), Printed(std::string(32, '0') + "%d", 32));
}

TEST(DevicePrintf, OutputWaitsForAFlushAndIsInBlockOrder) {
  Console console;
  LaunchOutput output;
  testing::internal::CaptureStdout();
  output.append(7, "c", console);
  output.append(2, "a", console);
  output.append(7, "d", console);
  output.append(2, "b", console);
  output.moveTo(console);
  std::printf("host ");
  console.flush();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "host abcd");
}

TEST(DeviceHeap, KeepsToItsCapacityAndJoinsFreedParts) {
  Memory memory(1 << 30);
  DeviceHeap heap(memory);
  ASSERT_TRUE(heap.setCapacity(96));
  const std::array parts{heap.allocate(17), heap.allocate(32), heap.allocate(30)};
  EXPECT_EQ(heap.allocate(1), 0);
  EXPECT_FALSE(heap.setCapacity(1000));
  for (const int i : {0, 2, 1}) EXPECT_TRUE(parts[i] % 16 == 0 && heap.free(parts[i]));
  EXPECT_FALSE(heap.free(parts[1]));
  EXPECT_EQ(heap.allocate(~std::uint64_t{0}), 0);
  EXPECT_EQ(heap.allocate(96), parts[0]);
  heap.reset();
  EXPECT_EQ(memory.freeBytes(), memory.totalBytes());
  EXPECT_TRUE(heap.setCapacity(1000));
}

TEST(Rounding, FollowsEachMode) {
  using enum codegen::RoundedOp;
  struct Case {
    codegen::RoundedOp op;
    std::uint64_t a, b, c;
    std::array<std::uint64_t, 4> results;  // Nearest, toward zero, down, up.
  };
  constexpr std::uint64_t kOne = 0x3f800000, kThree = 0x40400000, kSign = 0x80000000;
  constexpr std::uint64_t kTwoTo64 = 0x43f0000000000000;
  const Case cases[] = {
      {DivF32, kOne, kThree, 0, {0x3eaaaaab, 0x3eaaaaaa, 0x3eaaaaaa, 0x3eaaaaab}},
      {DivF32, kSign | kOne, kThree, 0, {0xbeaaaaab, 0xbeaaaaaa, 0xbeaaaaab, 0xbeaaaaaa}},
      {AddF32, kOne, kSign | kOne, 0, {0, 0, kSign, 0}},
      {FmaF32, kOne, kOne, 1, {kOne, kOne, kOne, kOne + 1}},
      {U64ToF32, (1ULL << 63) + 1, 0, 0, {0x5f000000, 0x5f000000, 0x5f000000, 0x5f000001}},
      {U64ToF64, ~0ULL, 0, 0, {kTwoTo64, kTwoTo64 - 1, kTwoTo64 - 1, kTwoTo64}},
      {U64ToF64, 0, 0, 0, {0, 0, 0, 0}},
  };
  for (const auto& [op, a, b, c, results] : cases) {
    for (std::size_t mode = 0; mode < results.size(); ++mode) {
      EXPECT_EQ(computeRounded(op, codegen::Rounding(mode), a, b, c), results[mode])
          << "operation " << int(op) << ", mode " << mode;
    }
  }
  EXPECT_EQ(std::fegetround(), FE_TONEAREST);
}

}  // namespace
}  // namespace heddle::cpu
