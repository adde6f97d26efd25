// Copies and fills through the Device interface, on each side of every size at which they change
// their method.

#include <gtest/gtest.h>

#include <cstring>
#include <future>
#include <vector>

#include "cpu/cpu_device.h"

namespace heddle::cpu {
namespace {

using device::Extent;
using device::MemoryKind;
using device::Place;
using Bytes = std::vector<std::uint8_t>;

Bytes pattern(std::size_t count) {
  constexpr std::size_t kPeriod = 251;
  Bytes bytes(count);
  for (std::size_t i = 0; i < std::min(count, kPeriod); ++i) bytes[i] = i + 1;
  for (std::size_t done = kPeriod; done < count; done *= 2) {
    std::memcpy(&bytes[done], bytes.data(), std::min(done, count - done));
  }
  return bytes;
}

class Transfers : public testing::Test {
 protected:
  static Place onHost(Bytes& bytes, std::size_t rowPitch = 0, std::size_t slicePitch = 0) {
    return {device::Address(bytes.data()), MemoryKind::Pageable, rowPitch, slicePitch};
  }

  Place allocate(std::size_t bytes) {
    Place place{.kind = MemoryKind::Device};
    EXPECT_EQ(cpu.allocate(place.kind, bytes, place.address), cudaSuccess);
    return place;
  }

  Bytes download(const Place& place, std::size_t count) {
    Bytes bytes(count);
    EXPECT_EQ(cpu.copy({onHost(bytes), place, {count}, true}, nullptr), cudaSuccess);
    return bytes;
  }

  device::Device& cpu = *createDevice().release();
};

TEST_F(Transfers, WriteTheirBoxAndNothingElse) {
  const Extent extents[] = {{1},        {70'001},       {1'000'003},     {34'000'001},
                            {13, 7, 3}, {1001, 301, 5}, {20'011, 300, 3}};
  for (const Extent& extent : extents) {
    constexpr std::size_t kStart = 3;
    const std::size_t rowPitch = extent.rowBytes + 5;
    const std::size_t slicePitch = rowPitch * (extent.rows + (extent.slices > 1 ? 1 : 0));
    Bytes source = pattern(extent.rowBytes * extent.rows * extent.slices);
    Bytes copied(kStart + slicePitch * extent.slices);
    Bytes filled = copied;
    for (std::size_t row = 0; row < extent.rows * extent.slices; ++row) {
      const std::size_t to = kStart + row / extent.rows * slicePitch + row % extent.rows * rowPitch;
      std::memcpy(&copied[to], &source[row * extent.rowBytes], extent.rowBytes);
      std::memset(&filled[to], 0xab, extent.rowBytes);
    }

    const Place buffer = allocate(copied.size());
    const Place box{buffer.address + kStart, buffer.kind, rowPitch, slicePitch};
    cpu.copy({box, onHost(source, extent.rowBytes, extent.rowBytes * extent.rows), extent},
             nullptr);
    EXPECT_TRUE(download(buffer, copied.size()) == copied) << extent.rowBytes;
    cpu.fill({box, extent, 0xab}, nullptr);
    EXPECT_TRUE(download(buffer, filled.size()) == filled) << extent.rowBytes;
  }
}

TEST_F(Transfers, ShiftAnArrayWithinItself) {
  Bytes bytes = pattern(3'000'000);
  const Place buffer = allocate(bytes.size());
  cpu.copy({buffer, onHost(bytes), {bytes.size()}}, nullptr);
  cpu.copy({{buffer.address + 4, buffer.kind}, buffer, {bytes.size() - 4}}, nullptr);
  std::memmove(&bytes[4], bytes.data(), bytes.size() - 4);
  EXPECT_TRUE(download(buffer, bytes.size()) == bytes);
}

TEST_F(Transfers, APageableSourceMayChangeWhileItsCopyIsQueued) {
  std::promise<void> release;
  cpu.callHost([held = release.get_future().share()](device::Error) { held.wait(); }, nullptr);
  Bytes bytes = pattern(1000);
  const Place buffer = allocate(bytes.size());
  cpu.copy({buffer, onHost(bytes), {bytes.size()}}, nullptr);
  bytes.assign(bytes.size(), 0);
  EXPECT_EQ(cpu.queryStream(nullptr), cudaErrorNotReady);
  release.set_value();
  EXPECT_EQ(download(buffer, bytes.size()), pattern(1000));
}

}  // namespace
}  // namespace heddle::cpu
