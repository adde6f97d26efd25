// Each part of the GPU would need a certain time for the launch if all the others were infinitely
// fast, and the slowest part decides. One of these "parts" is latency: the time for the resident
// warps to walk through their chains of dependent steps, wave after wave.
//
// Parts that are nearly as busy as the slowest get in its way, so the times are combined as
// (a^p + b^p + ...)^(1/p): a little above the greatest, and a third above it if two are equal.
#include "profile/estimate/time.h"

#include <algorithm>
#include <cmath>

namespace heddle::profile {
namespace {

constexpr double kSharpness = 2.5;
constexpr double kSchedulers = 4;  // Each issues one instruction in a cycle.
// L2 takes as long over a lone sector as over two of one line.
constexpr double kLeastSectorsPerLine = 2;
// One SM can move twice its share of what L2 can.
constexpr double kPortShares = 2;
constexpr double kConstantCycles = 2;
// What a library such as cuBLAS reaches of the arithmetic peak.
constexpr double kTunedEfficiency = 0.75;

using Demands = std::array<double, kResources>;

double& at(Demands& demands, Resource resource) { return demands[std::size_t(resource)]; }

double microseconds(double bytes, double gigabytesPerSecond) {
  return bytes / gigabytesPerSecond / 1e3;
}

// A wait lasts until the slowest of its sectors has come.
double cyclesPerWait(const Gpu& gpu, const Counts& counts) {
  const double waits = counts[MemoryWaits];
  const double pastL1 = ratio(counts.sum(L2ReadLines, GlobalAtomicRequests), waits);
  const double pastL2 = ratio(counts[L2ReadLines], waits) * (1 - l2HitPercent(counts) / 100);
  return gpu.l1Cycles + std::min(pastL1, 1.0) * (gpu.l2Cycles - gpu.l1Cycles) +
         std::min(pastL2, 1.0) * (gpu.dramCycles - gpu.l2Cycles);
}

// In microseconds. Those of L1 and arithmetic are for one SM doing everything, and that of latency
// is for one warp at a time.
Demands findDemands(const Gpu& gpu, const Counts& counts, double waitCycles) {
  Demands demands{};
  const auto sectorBytes = [&](double sectors, Counter lines) {
    return std::max(sectors, counts[lines] * kLeastSectorsPerLine) * kSectorBytes;
  };
  const double written = counts.sum(GlobalStoreSectors, GlobalAtomicSectors, LocalStoreSectors);
  at(demands, Resource::Dram) = microseconds(counts.dramBytes(), gpu.dramRate);
  at(demands, Resource::L2) =
      std::max(microseconds(sectorBytes(counts[L2ReadSectors], L2ReadLines), gpu.l2ReadRate),
               microseconds(sectorBytes(written, L2WriteLines), gpu.l2WriteRate));
  at(demands, Resource::L1) =
      counts.sum(L1LoadCycles, L1StoreCycles, L1OtherCycles, SharedLoadWavefronts,
                 SharedStoreWavefronts, SharedAtomicWavefronts) *
      kLineBytes / gpu.l1BytesPerCycle / gpu.clockMhz;
  at(demands, Resource::Atomics) = counts[AtomicTurns] * gpu.atomicCycles / gpu.clockMhz;
  at(demands, Resource::Bus) = microseconds(counts[HostBytes], gpu.pinnedRate);
  const double cycles = std::max({
      counts[IssueSlots] / kSchedulers,
      counts[IntegerSlots] * kLanes / gpu.integerLanes,
      counts[SingleSlots] * kLanes / gpu.singleLanes,
      counts[DoubleSlots] * kLanes / gpu.doubleLanes,
      counts[SpecialSlots] * kLanes / gpu.specialLanes,
      counts[TensorFlops] * gpu.sms * gpu.clockMhz / (gpu.tensorTflops * 1e6),
      (counts[ConstantAddresses] - counts[ConstantRequests]) * kConstantCycles,
  });
  at(demands, Resource::Arithmetic) = cycles / gpu.clockMhz;
  at(demands, Resource::Latency) =
      (counts[ChainCycles] + counts[MemoryWaits] * waitCycles) / gpu.clockMhz;
  return demands;
}

}  // namespace

Timing estimateTime(const Gpu& gpu, const Spread& spread, const Counts& counts) {
  Demands us = findDemands(gpu, counts, cyclesPerWait(gpu, counts));
  const double busiestBlocks = std::ceil(spread.blocks / gpu.sms);
  const double busiestShare = busiestBlocks / spread.blocks;
  at(us, Resource::L1) *= busiestShare;
  at(us, Resource::Arithmetic) *= busiestShare;
  at(us, Resource::L2) *= std::max(busiestShare * gpu.sms / kPortShares, 1.0);
  const double waves = std::ceil(busiestBlocks / spread.residentBlocks);
  at(us, Resource::Latency) *= std::max(waves * spread.blockLength, spread.longestWarp) /
                               (spread.blocks * spread.warpsPerBlock);
  at(us, Resource::Launch) = spread.blocks * gpu.blockCycles / gpu.clockMhz;

  double sum = 0;
  for (const double time : us) sum += std::pow(time, kSharpness);
  at(us, Resource::Launch) += gpu.kernelUs;
  return {.us = gpu.kernelUs + std::pow(sum, 1 / kSharpness), .resourceUs = us};
}

// A line answers for its share of each part's work, and a part counts for more the busier it is.
double blame(const Gpu& gpu, const Timing& timing, const Counts& launch, const Counts& line) {
  const double waitCycles = cyclesPerWait(gpu, launch);
  const Demands whole = findDemands(gpu, launch, waitCycles);
  const Demands part = findDemands(gpu, line, waitCycles);
  double blamed = 0;
  double weights = 0;
  for (unsigned i = 0; i < kResources; ++i) {
    if (whole[i] == 0) continue;
    const double weight = timing.resourceUs[i] * timing.resourceUs[i];
    blamed += weight * part[i] / whole[i];
    weights += weight;
  }
  return ratio(blamed, weights);
}

double peakGflops(const Gpu& gpu, Counter precision) {
  if (precision == TensorFlops) return gpu.tensorTflops * 1e3;
  const double lanes = precision == DoubleFlops ? gpu.doubleLanes : gpu.singleLanes;
  return 2 * lanes * (precision == HalfFlops ? 2 : 1) * gpu.sms * gpu.clockMhz / 1e3;
}

double estimateTunedUs(const Gpu& gpu, double bytes, double flops, bool isDouble) {
  const double gflops = peakGflops(gpu, isDouble ? DoubleFlops : SingleFlops) * kTunedEfficiency;
  return gpu.kernelUs + std::max(microseconds(bytes, gpu.dramRate), flops / gflops / 1e3);
}

}  // namespace heddle::profile
