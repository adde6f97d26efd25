// Each rule looks for a fault, changes the counts to what they would be without it, and estimates
// the time again. So a fault that hides behind a slower part of the GPU is worth little.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "profile/estimate/advice.h"
#include "profile/words.h"

namespace heddle::profile {
namespace {

// Waste below these is not worth a remark.
constexpr double kSectorWaste = 1.2;
constexpr double kLaneUse = 0.75;
constexpr double kLeastGain = 0.05;

// The distance between neighbouring lanes, if most pairs agree on it.
std::optional<std::int64_t> findStride(const Sample& sample) {
  std::map<std::int64_t, unsigned> pairs;
  unsigned total = 0;
  for (std::size_t lane = 1; lane < sample.offsets.size(); ++lane) {
    if (sample.offsets[lane - 1] < 0 || sample.offsets[lane] < 0) continue;
    ++pairs[std::abs(sample.offsets[lane] - sample.offsets[lane - 1])];
    ++total;
  }
  for (const auto& [stride, count] : pairs) {
    if (2 * count > total) return stride;
  }
  return std::nullopt;
}

const Sample& sampleOf(const Line& line, Access access) {
  return *std::ranges::find(line.samples, access, &Sample::access);
}

struct Explanation {
  std::string cause;
  std::string remedy;
};

Explanation explainSectors(const Sample& sample) {
  const auto stride = findStride(sample);
  if (!stride) {
    return {"the threads' addresses are scattered",
            "Sort or group the data, so that neighbouring threads use neighbouring elements."};
  }
  if (*stride <= sample.bytes) {
    return {"the warp's bytes do not start and end at multiples of 32",
            "Start each row at a multiple of 32 bytes, and make blockDim.x a multiple of 32."};
  }
  const std::string cause = fmt::format("neighbouring threads are {} bytes apart", *stride);
  constexpr std::int64_t kLargestRecordBytes = 64;
  if (*stride <= kLargestRecordBytes) {
    return {cause, "Keep each field in an array of its own, or move whole records as float4."};
  }
  return {cause, "Let threadIdx.x walk along a row, or pass the tile through shared memory."};
}

Explanation explainBanks(const Sample& sample) {
  const auto stride = findStride(sample);
  if (!stride || *stride <= sample.bytes) {
    return {"several threads want different words of one bank",
            "Lay the array out so that a warp's 32 words lie in 32 different banks."};
  }
  return {fmt::format("neighbouring threads are {} bytes apart, so they share banks", *stride),
          "Pad each row by one element, as in tile[32][33], or index by threadIdx.x itself."};
}

class Adviser {
 public:
  Adviser(const Gpu& gpu, const Launch& kernel, const Spread& spread, std::vector<Advice>& advice)
      : gpu_(gpu), kernel_(kernel), spread_(spread), advice_(advice) {}

  void run() {
    for (const Line& line : kernel_.lines) {
      coalesceLoads(line);
      coalesceStores(line);
      spreadOverBanks(line, Access::SharedLoad);
      spreadOverBanks(line, Access::SharedStore);
      spreadAtomics(line);
      broadcastConstants(line);
    }
    avoidLocalMemory();
    avoidDoubles();
    avoidHostMemory();
    fillWarps();
    fillGpu();
  }

 private:
  [[nodiscard]] double gainUs(const Counts& counts, const Spread& spread) const {
    const auto meanUs = [&](const Counts& sum, const Spread& shape) {
      Counts mean;
      mean.add(sum, 1.0 / double(kernel_.count));
      return estimateTime(gpu_, shape, mean).us;
    };
    return kernel_.timing.us *
           std::max(1 - meanUs(counts, spread) / meanUs(kernel_.counts, spread_), 0.0);
  }

  // The gain if the line, or the whole kernel, had only `remaining` of these counters.
  [[nodiscard]] double gainUs(const Counts& part, std::initializer_list<Counter> counters,
                              double remaining) const {
    Counts counts = kernel_.counts;
    for (const Counter counter : counters) counts[counter] -= part[counter] * (1 - remaining);
    return gainUs(counts, spread_);
  }

  [[nodiscard]] bool isWorthwhile(double gain) const {
    return gain >= kLeastGain * kernel_.timing.us;
  }

  [[nodiscard]] const Line& lineWithMost(auto... counters) const {
    return *std::ranges::max_element(
        kernel_.lines, {}, [&](const Line& line) { return line.counts.sum(counters...); });
  }

  void advise(const char* kind, const Line* line, double gain, const std::string& problem,
              const std::string& remedy) {
    const bool placed = line != nullptr && !line->file.empty();
    const std::string subject = placed ? formatPlace(line->file, line->line) : kernel_.kernel;
    advice_.push_back({kind, kernel_.kernel, placed ? line->file : "", placed ? line->line : 0,
                       subject + " " + problem, remedy, gain});
  }

  void adviseOnSectors(const Line& line, Access access, double requests, double sectors,
                       double ideal, double gain) {
    const auto [cause, remedy] = explainSectors(sampleOf(line, access));
    // A little misalignment is everywhere, and seldom matters.
    if (sectors < 2 * ideal && !isWorthwhile(gain)) return;
    advise("uncoalesced", &line, gain,
           fmt::format("{} {} sectors per request where {} would do: {}",
                       access == Access::GlobalLoad ? "loads" : "stores",
                       formatMean(sectors, requests), formatMean(ideal, requests), cause),
           remedy);
  }

  void coalesceLoads(const Line& line) {
    const Counts& own = line.counts;
    const double ideal = own[GlobalLoadIdealSectors];
    if (own[GlobalLoadSectors] <= kSectorWaste * ideal) return;
    Counts counts = kernel_.counts;
    const auto limit = [&](Counter counter, double most) {
      counts[counter] -= std::max(own[counter] - most, 0.0);
    };
    const double lines = std::max(own[GlobalLoadRequests], ideal * kSectorBytes / kLineBytes);
    limit(L1LoadCycles, lines);
    limit(L2ReadLines, lines);
    limit(L2ReadSectors, ideal);
    limit(DramReadBytes, ideal * kSectorBytes);
    adviseOnSectors(line, Access::GlobalLoad, own[GlobalLoadRequests], own[GlobalLoadSectors],
                    ideal, gainUs(counts, spread_));
  }

  void coalesceStores(const Line& line) {
    const Counts& own = line.counts;
    const double ideal = own[GlobalStoreIdealSectors];
    if (own[GlobalStoreSectors] <= kSectorWaste * ideal) return;
    const double gain = gainUs(own, {GlobalStoreSectors, L1StoreCycles, L2WriteLines},
                               ideal / own[GlobalStoreSectors] / 2);
    adviseOnSectors(line, Access::GlobalStore, own[GlobalStoreRequests], own[GlobalStoreSectors],
                    ideal, gain);
  }

  void spreadOverBanks(const Line& line, Access access) {
    const bool loads = access == Access::SharedLoad;
    const Counter counter = loads ? SharedLoadWavefronts : SharedStoreWavefronts;
    const double requests = line.counts[loads ? SharedLoadRequests : SharedStoreRequests];
    const double wavefronts = line.counts[counter];
    const double ideal =
        wavefronts - line.counts[loads ? SharedLoadConflicts : SharedStoreConflicts];
    if (wavefronts <= kSectorWaste * ideal) return;
    const auto [cause, remedy] = explainBanks(sampleOf(line, access));
    advise("bank-conflict", &line, gainUs(line.counts, {counter}, ideal / wavefronts),
           fmt::format("{} shared memory in {} wavefronts per request where {} would do: {}",
                       loads ? "reads" : "writes", formatMean(wavefronts, requests),
                       formatMean(ideal, requests), cause),
           remedy);
  }

  void spreadAtomics(const Line& line) {
    const Counts& own = line.counts;
    if (const double gain = gainUs(own, {AtomicTurns}, 0); isWorthwhile(gain)) {
      advise("contended-atomics", &line, gain,
             fmt::format("makes {} that queue for a few addresses",
                         plural(own[GlobalAtomicRequests], "atomic request")),
             "Add up within each block first, and let one thread update global memory.");
    }
    if (own[SharedAtomicRequests] == 0) return;
    const double gain = gainUs(own, {SharedAtomicWavefronts, L1OtherCycles},
                               own[SharedAtomicRequests] / own[SharedAtomicWavefronts]);
    if (!isWorthwhile(gain)) return;
    advise("contended-atomics", &line, gain,
           fmt::format("makes shared atomics that take {} turns per request",
                       formatMean(own[SharedAtomicWavefronts], own[SharedAtomicRequests])),
           "Combine a warp's values with __shfl_down_sync first, or keep several copies.");
  }

  void broadcastConstants(const Line& line) {
    const Counts& own = line.counts;
    if (own[ConstantAddresses] <= 2 * own[ConstantRequests]) return;
    advise("constant-divergence", &line,
           gainUs(own, {ConstantAddresses}, own[ConstantRequests] / own[ConstantAddresses]),
           fmt::format("reads {} addresses of constant memory per request, one after another",
                       formatMean(own[ConstantAddresses], own[ConstantRequests])),
           "Keep a table that threads index differently in shared or global memory.");
  }

  void avoidLocalMemory() {
    Counts counts = kernel_.counts;
    const double requests = counts.sum(LocalLoadRequests, LocalStoreRequests);
    if (requests == 0) return;
    counts[L1LoadCycles] -= counts[LocalLoadRequests];
    counts[L1StoreCycles] -= counts[LocalStoreRequests];
    counts[IssueSlots] -= std::min(requests, counts[IssueSlots]);
    const double local = counts.sum(LocalLoadSectors, LocalStoreSectors);
    const double others = 1 - local / (local + counts.sum(GlobalLoadSectors, GlobalStoreSectors));
    for (const Counter counter : {L2ReadSectors, L2ReadLines, DramReadBytes, DramWriteBytes}) {
      counts[counter] *= others;
    }
    counts[LocalStoreSectors] = 0;
    const double gain = gainUs(counts, spread_);
    if (!isWorthwhile(gain)) return;
    advise("local-memory", &lineWithMost(LocalLoadRequests, LocalStoreRequests), gain,
           fmt::format("uses an array that lives in local memory, not in registers ({})",
                       plural(requests, "request")),
           "Index it only with constants, for instance in loops marked #pragma unroll.");
  }

  void avoidDoubles() {
    const double gain = gainUs(kernel_.counts, {DoubleSlots}, 0);
    if (!isWorthwhile(gain)) return;
    advise("double-precision", &lineWithMost(DoubleSlots), gain,
           fmt::format("computes in double precision, which the {} does {} times more slowly",
                       gpu_.name, formatMean(gpu_.singleLanes, gpu_.doubleLanes)),
           "If float is enough, write constants as 0.5f and call sqrtf, expf and the like.");
  }

  void avoidHostMemory() {
    const double gain = gainUs(kernel_.counts, {HostBytes}, 0);
    if (!isWorthwhile(gain)) return;
    advise("host-memory", &lineWithMost(HostBytes), gain,
           fmt::format("reaches pinned host memory over PCIe ({} in all)",
                       formatBytes(kernel_.counts[HostBytes])),
           "Copy data that is used more than once to device memory first.");
  }

  void fillWarps() {
    const Counts& counts = kernel_.counts;
    const double active = ratio(counts[ActiveLanes], counts[Instructions] * kLanes);
    const double launched = double(kernel_.needs.threads) / (kernel_.needs.warps() * kLanes);
    const auto gainAt = [&](double use) {
      return gainUs(counts, {IssueSlots, IntegerSlots, SingleSlots, DoubleSlots, SpecialSlots},
                    use);
    };
    if (launched < kLaneUse && spread_.blocks > 1) {
      advise("partial-warps", nullptr, gainAt(launched),
             fmt::format("has blocks of {}, which leave {:.0f}% of their warps' lanes empty",
                         plural(kernel_.needs.threads, "thread"), 100 * (1 - launched)),
             "Make the block a multiple of 32 threads, such as 128 or 256.");
    }
    if (counts[DivergentBranches] == 0 || active >= kLaneUse * launched) return;
    const Line& line = lineWithMost(DivergentBranches);
    advise("divergence", &line, gainAt(active / launched),
           fmt::format("splits its warp {}% of the time, and the kernel keeps {} of 32 lanes busy",
                       formatMean(100 * line.counts[DivergentBranches], line.counts[Branches]),
                       formatMean(counts[ActiveLanes], counts[Instructions])),
           "Give neighbouring threads the same path, so that whole warps branch together.");
  }

  void fillGpu() {
    const Occupancy& occupancy = kernel_.occupancy;
    if (occupancy.blocks == 0) {
      advise("does-not-fit", nullptr, 0,
             fmt::format("needs more {} than an SM of the {} has, and might not launch",
                         describe(occupancy.limit), gpu_.name),
             "Use smaller blocks, or less shared memory for each.");
      return;
    }
    Spread full = spread_;
    full.residentBlocks = gpu_.warpsPerSm / spread_.warpsPerBlock;
    if (spread_.blocks < gpu_.sms * spread_.residentBlocks) {
      // More threads can share the work only while each still has something to do.
      constexpr double kLeastWarpSlots = 50;
      const double slots = kernel_.counts[IssueSlots] / double(kernel_.count);
      full.blocks = std::clamp(slots / kLeastWarpSlots / spread_.warpsPerBlock, spread_.blocks,
                               std::max(gpu_.sms * full.residentBlocks, spread_.blocks));
      const double gain = gainUs(kernel_.counts, full);
      if (spread_.blocks >= gpu_.sms && gain < kernel_.timing.us / 4) return;
      advise("small-grid", nullptr, gain,
             fmt::format("is too small to fill the GPU: it has {}, and the {}'s {} SMs hold {}",
                         plural(std::round(spread_.blocks), "block"), gpu_.name, gpu_.sms,
                         gpu_.sms * spread_.residentBlocks),
             "Divide the work among more blocks, or give the launch more data.");
      return;
    }
    const double gain = gainUs(kernel_.counts, full);
    if (occupancy.percent > 50 || !isWorthwhile(gain)) return;
    constexpr std::array kRemedies = {"Choose a block size that divides the SM's threads evenly.",
                                      "Use larger blocks, such as 128 or 256 threads.",
                                      "Keep fewer values live, or set __launch_bounds__.",
                                      "Use less shared memory for each thread."};
    advise(
        "low-occupancy", nullptr, gain,
        fmt::format("has too few warps to hide its waits: occupancy is ~{1:.0f}%, limited by {0}",
                    describe(occupancy.limit), occupancy.percent),
        kRemedies[std::size_t(occupancy.limit)]);
  }

  const Gpu& gpu_;
  const Launch& kernel_;
  const Spread& spread_;
  std::vector<Advice>& advice_;
};

}  // namespace

void adviseOnKernel(const Gpu& gpu, const Launch& kernel, const Spread& spread,
                    std::vector<Advice>& advice) {
  if (!kernel.lines.empty()) Adviser(gpu, kernel, spread, advice).run();
}

}  // namespace heddle::profile
