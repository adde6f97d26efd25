// Container limits, in both layouts of Linux's control groups.

#include "cpu/machine.h"

#include <gtest/gtest.h>

#include "scratch_folder.h"

namespace heddle::cpu {
namespace {

TEST(GroupLimits, TheTightestAncestorCountsAndSharesRoundUp) {
  const ScratchFolder root;
  root.write("membership", "0::/outer/inner\n");
  root.write("outer/cpu.max", "250000 100000\n");
  root.write("outer/memory.max", "max\n");
  root.write("outer/inner/cpu.max", "max 100000\n");
  root.write("outer/inner/memory.max", "4096\n");
  root.write("memory.max", "8192\n");
  const GroupLimits limits = readGroupLimits(root.path / "membership", root.path);
  EXPECT_EQ(limits.processors, 3);
  EXPECT_EQ(limits.memoryBytes, 4096);
}

TEST(GroupLimits, AContainerMayShowItsOwnGroupAsTheRoot) {
  const ScratchFolder root;
  root.write("membership", "5:cpuset:/docker/1\n4:cpu,cpuacct:/docker/1\n3:memory:/docker/1\n");
  root.write("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  root.write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("memory/memory.limit_in_bytes", "1000000\n");
  const GroupLimits limits = readGroupLimits(root.path / "membership", root.path);
  EXPECT_EQ(limits.processors, 1);
  EXPECT_EQ(limits.memoryBytes, 1000000);
}

TEST(GroupLimits, ThereMayBeNone) {
  const ScratchFolder root;
  root.write("membership", "1:cpu:/\n");
  root.write("cpu/cpu.cfs_quota_us", "-1\n");
  root.write("cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_FALSE(readGroupLimits(root.path / "membership", root.path).processors);
  EXPECT_FALSE(readGroupLimits(root.path / "absent", root.path).memoryBytes);
}

}  // namespace
}  // namespace heddle::cpu
