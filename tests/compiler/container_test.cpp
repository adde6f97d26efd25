// The container is a stored format, so its bytes are spelled out here from its description.
#include "ptx/container.h"

#include <gtest/gtest.h>

namespace heddle::ptx {
namespace {

using namespace std::string_literals;

std::string littleEndian(std::uint64_t value, int bytes = 8) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::string row(int kind, int offset, int bytes) {
  return littleEndian(kind) + littleEndian(offset) + littleEndian(bytes);
}

// Has the two texts, and a section of a kind that no reader knows.
std::string stored(int version) {
  return "HEDDLEDC" + littleEndian(version, 4) + littleEndian(86, 4) + littleEndian(116) +
         littleEndian(3) + row(0, 104, 4) + row(99, 109, 1) + row(1, 111, 4) + "fast\0?\0true\0"s;
}

std::string errorFrom(std::string_view bytes) {
  std::string error;
  EXPECT_FALSE(readContainer(bytes, error));
  return error;
}

TEST(Container, ReadsVersionOne) {
  const std::string bytes = stored(1);
  std::string error;
  const auto container = readContainer(bytes, error);
  ASSERT_TRUE(container) << error;
  EXPECT_EQ(container->architecture, 86U);
  EXPECT_EQ(container->optimisedPtx, "fast");
  EXPECT_EQ(container->faithfulPtx, "true");
}

TEST(Container, WritesVersionOne) {
  EXPECT_EQ(writeContainer({.architecture = 75, .optimisedPtx = "a", .faithfulPtx = "bc"}),
            "HEDDLEDC" + littleEndian(1, 4) + littleEndian(75, 4) + littleEndian(135) +
                littleEndian(4) + row(0, 128, 1) + row(1, 130, 2) + row(2, 133, 0) +
                row(3, 134, 0) + "a\0bc\0\0\0"s);
}

TEST(Container, NamesANewerVersion) {
  EXPECT_NE(errorFrom(stored(2)).find("version 2, from a newer Heddle"), std::string::npos);
}

TEST(Container, NamesNvidiasFatbinary) {
  EXPECT_NE(errorFrom("\x50\xed\x55\xba....").find("NVIDIA's nvcc"), std::string::npos);
}

TEST(Container, RejectsEveryTruncation) {
  const std::string bytes = stored(1);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(errorFrom(bytes.substr(0, size)).empty()) << size;
  }
}

TEST(Container, RejectsASectionPastTheEnd) {
  EXPECT_NE(errorFrom(stored(1).replace(32, 24, row(0, 104, -1))).find("damaged"),
            std::string::npos);
}

}  // namespace
}  // namespace heddle::ptx
