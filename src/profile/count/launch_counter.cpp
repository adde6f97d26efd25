// The profiler's inner loop: every event of every warp passes through here.
#include "profile/count/launch_counter.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "profile/count/pattern_cache.h"

namespace heddle::profile {
namespace {

using device::EventKind;
using ptx::Space;

// Measured with bench/probes/gpu_model.cu. Floating-point atomics on one address follow each other
// three times more slowly than others, and in shared memory they are a loop of retries.
constexpr unsigned kFloatAtomicTurns = 3;
constexpr unsigned kSharedFloatAtomicCycles = 20;

// Blocks are reported in batches of about this much work, so that workers seldom meet.
constexpr std::uint64_t kProgressCycles = 1 << 20;

constexpr unsigned kSharedPeriod = 16;

struct Patterns {
  PatternCache<Footprint, kLineBytes> global;
  PatternCache<Wavefronts, kSharedPeriod> sharedLoads;
  PatternCache<Wavefronts, kSharedPeriod> sharedStores;
  PatternCache<unsigned, 1> constants;
};

// Never freed, since workers may outlive the program's destructors.
Patterns& patternsOfWorker() {
  static thread_local auto* const patterns = new Patterns;
  return *patterns;
}

class BlockCounter final : public device::BlockObserver {
 public:
  explicit BlockCounter(LaunchCounter& launch)
      : launch_(launch),
        plan_(launch.plan()),
        sites_(plan_.code->sites.data()),
        tally_(*plan_.code) {}

  ~BlockCounter() override {
    launch_.countBlocks(unreportedBlocks_);
    launch_.add(std::move(tally_));
  }

  void begin(const device::BlockView& block) override {
    resume();
    block_ = block;
    phase_ = std::uint64_t{1} << unsigned(double(block.number) / double(plan_.blocks) * kPhases);
    traces_ = nullptr;
    if (!plan_.l1.traces(block.number)) return;
    traces_ = &tally_.l1[block.number];
    traces_->resize(plan_.needs.warps());
  }

  void resume() override { patterns_ = &patternsOfWorker(); }

  void end() override {
    std::uint64_t longest = 0;
    for (unsigned warp = 0; warp < plan_.needs.warps(); ++warp) {
      longest = std::max(longest, warpCycles_[warp]);
      tally_.warpCycles += std::exchange(warpCycles_[warp], 0);
    }
    tally_.blockCycles += longest;
    tally_.longestCycles = std::max(tally_.longestCycles, longest);
    ++unreportedBlocks_;
    if (tally_.warpCycles - reportedCycles_ < kProgressCycles) return;
    reportedCycles_ = tally_.warpCycles;
    launch_.countBlocks(std::exchange(unreportedBlocks_, 0));
  }

  // Only the cheap events are handled here, so that they pay for no stack frame.
  void observe(device::WarpEvent& event) override {
    const SiteCode& site = sites_[event.header.site];
    if (event.header.kind == EventKind::Enter) {
      SiteTally& tally = tally_.sites[event.header.site];
      ++tally.entries;
      tally.lanes += event.lanes == ~LaneMask{0} ? kLanes : std::popcount(event.lanes);
      warpCycles_[event.firstThread / kLanes] += site.nominalCycles;
      if (traces_ != nullptr) endTurn(event);
    } else if (event.header.kind == EventKind::Branch) {
      const LaneMask taken = event.taken & event.lanes;
      ++tally_.lines[site.line].counts[Branches];
      tally_.lines[site.line].counts[DivergentBranches] += taken != 0 && taken != event.lanes;
    } else if (!site.pieces) {
      accessAsWritten(event);
    } else if (!site.pieces->empty()) {
      accessPieces(event, *site.pieces);
    }
  }

 private:
  using Event = device::WarpEvent;
  using Addresses = std::array<std::uint64_t, kLanes>;

  LineTally& lineOf(const Event& event) { return tally_.lines[sites_[event.header.site].line]; }

  [[gnu::noinline, gnu::flatten]] void accessAsWritten(const Event& event) {
    access(event, {event.addresses.data(), event.lanes, event.header.bytes}, event.header.space);
  }

  [[gnu::noinline]] void accessPieces(const Event& event, const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
      Request request{event.addresses.data(), event.lanes, piece.bytes};
      Addresses moved;
      if (piece.offset != 0) {
        for (unsigned lane = 0; lane < kLanes; ++lane) {
          moved[lane] = event.addresses[lane] + piece.offset;
        }
        request.addresses = moved.data();
      }
      access(event, request, event.header.space);
    }
  }

  void access(const Event& event, const Request& request, Space space) {
    switch (space) {
      case Space::Global: return accessGlobal(event, request);
      case Space::Shared: return accessShared(event, request);
      case Space::Local: return accessLocal(event, request);
      case Space::Generic: return accessGeneric(event, request);
      case Space::Const:
        ++lineOf(event).counts[ConstantRequests];
        lineOf(event).counts[ConstantAddresses] += patterns_->constants.find(
            request, [](const Request& fresh, unsigned& out) { out = countAddresses(fresh); });
        return;
      case Space::Param: return;
    }
  }

  [[nodiscard]] std::pair<Space, std::uint64_t> locate(std::uint64_t generic) const {
    const std::uint64_t sharedEnd = ptx::SharedLayout::kReservedBytes + plan_.needs.sharedBytes;
    if (generic - block_.shared < sharedEnd) return {Space::Shared, generic - block_.shared};
    if (generic - block_.local < block_.localBytes) {
      return {Space::Local, (generic - block_.local) % block_.threadLocalBytes};
    }
    if (generic - block_.params < plan_.parameterBytes) return {Space::Param, generic};
    return {generic - plan_.constants < plan_.constantBytes ? Space::Const : Space::Global,
            generic};
  }

  // Each space that the lanes reach gets a request of its own.
  [[gnu::noinline]] void accessGeneric(const Event& event, const Request& request) {
    std::array<LaneMask, ptx::kSpaceNames.size()> lanes{};
    Addresses offsets{};
    forEachLane(request.lanes, [&](unsigned lane) {
      const auto [space, offset] = locate(request.addresses[lane]);
      lanes[std::size_t(space)] |= 1U << lane;
      offsets[lane] = offset;
    });
    for (std::size_t space = 0; space < lanes.size(); ++space) {
      if (lanes[space] != 0)
        access(event, {offsets.data(), lanes[space], request.bytes}, Space(space));
    }
  }

  void accessGlobal(const Event& event, const Request& request) {
    const Footprint& footprint = patterns_->global.find(request, findFootprint);
    auto& counts = lineOf(event).counts;
    Access kind = Access::GlobalLoad;
    if (event.header.kind == EventKind::Load) {
      ++counts[GlobalLoadRequests];
      counts[GlobalLoadSectors] += footprint.sectors;
      counts[GlobalLoadIdealSectors] += footprint.idealSectors;
      counts[L1LoadCycles] += footprint.l1Cycles;
    } else {
      counts[L1StoreCycles] += footprint.l1Cycles;
      counts[L2WriteLines] += footprint.lineCount;
      if (event.header.kind == EventKind::Store) {
        kind = Access::GlobalStore;
        ++counts[GlobalStoreRequests];
        counts[GlobalStoreSectors] += footprint.sectors;
        counts[GlobalStoreIdealSectors] += footprint.idealSectors;
      } else {
        kind = Access::GlobalAtomic;
        ++counts[GlobalAtomicRequests];
        queueAtomics(event, request);
      }
    }
    offerSample(event, request, kind, footprint.sectors, footprint.idealSectors);

    const std::uint64_t first = request.addresses[std::countr_zero(request.lanes)] / kLineBytes;
    SiteTally& site = tally_.sites[event.header.site];
    site.sectors += footprint.sectors;
    site.lowestLine = std::min(site.lowestLine, first + footprint.lowestLine);
    site.highestLine = std::max(site.highestLine, first + footprint.highestLine);
    for (const Footprint::Line& line : footprint.lines()) {
      if (isFollowed(first + line.distance, plan_.l2Level)) follow(first, line, kind);
    }
    // Atomics go straight to L2.
    if (traces_ != nullptr && kind != Access::GlobalAtomic) trace(event, first, footprint);
  }

  [[gnu::noinline]] void follow(std::uint64_t first, const Footprint::Line& line, Access kind) {
    LineUses::Use& use = tally_.l2[first + line.distance];
    for (unsigned i = 0; i < use.phases.size(); ++i) {
      use.phases[i] |= (line.sectors >> i & 1) != 0 ? phase_ : 0;
    }
    if (kind != Access::GlobalStore) use.readSectors |= line.sectors;
    if (kind != Access::GlobalLoad) use.writtenWords |= line.words;
  }

  [[gnu::noinline]] void trace(const Event& event, std::uint64_t first,
                               const Footprint& footprint) {
    WarpTrace& trace = (*traces_)[event.firstThread / kLanes];
    if (trace.size() >= L1Model::kMostTouchesPerWarp) return;
    for (const Footprint::Line& line : footprint.lines()) {
      trace.push_back({.line = first + line.distance,
                       .sourceLine = sites_[event.header.site].line,
                       .sectors = line.sectors,
                       .isStore = event.header.kind == EventKind::Store});
    }
  }

  void endTurn(const Event& event) {
    WarpTrace& trace = (*traces_)[event.firstThread / kLanes];
    if (!trace.empty()) trace.back().endsTurn = true;
  }

  [[gnu::noinline]] void queueAtomics(const Event& event, const Request& request) {
    const bool floats = sites_[event.header.site].addsFloats;
    // The compiler combines a warp's integer atomics on one address.
    const bool combined = !floats && countAddresses(request) == 1;
    const Request sent{request.addresses, combined ? request.lanes & -request.lanes : request.lanes,
                       request.bytes};
    std::array<AtomicPasses, kLanes> sectors;
    for (const auto [address, passes] : findAtomicPasses(sent, sectors)) {
      const unsigned turns = passes + (floats ? (passes - 1) * (kFloatAtomicTurns - 1) : 0);
      tally_.atomicTurns[address / Tally::kPartBytes % Tally::kParts] += turns;
      lineOf(event).counts[AtomicTurns] += turns;
      lineOf(event).counts[GlobalAtomicSectors] += passes;
    }
  }

  void accessShared(const Event& event, const Request& request) {
    auto& counts = lineOf(event).counts;
    if (event.header.kind == EventKind::Load) {
      const Wavefronts cost = patterns_->sharedLoads.find(
          request, [](const Request& fresh, Wavefronts& out) { out = countSharedLoad(fresh); });
      ++counts[SharedLoadRequests];
      counts[SharedLoadWavefronts] += cost.count;
      counts[SharedLoadConflicts] += cost.count - cost.ideal;
      offerSample(event, request, Access::SharedLoad, cost.count, cost.ideal);
    } else if (event.header.kind == EventKind::Store) {
      const Wavefronts cost = patterns_->sharedStores.find(
          request, [](const Request& fresh, Wavefronts& out) { out = countSharedStore(fresh); });
      ++counts[SharedStoreRequests];
      counts[SharedStoreWavefronts] += cost.count;
      counts[SharedStoreConflicts] += cost.count - cost.ideal;
      offerSample(event, request, Access::SharedStore, cost.count, cost.ideal);
    } else {
      const unsigned wavefronts = countSharedAtomic(request);
      ++counts[SharedAtomicRequests];
      counts[SharedAtomicWavefronts] += wavefronts;
      if (sites_[event.header.site].addsFloats) {
        counts[L1OtherCycles] += wavefronts * kSharedFloatAtomicCycles;
      }
      offerSample(event, request, Access::SharedAtomic, wavefronts, 1);
    }
  }

  [[gnu::noinline]] void accessLocal(const Event& event, const Request& request) {
    const bool loads = event.header.kind == EventKind::Load;
    const unsigned sectors = countLocalSectors(request);
    auto& counts = lineOf(event).counts;
    // The words of a wide access lie in different lines.
    counts[loads ? LocalLoadRequests : LocalStoreRequests] += divideUp(request.bytes, 4);
    counts[loads ? LocalLoadSectors : LocalStoreSectors] += sectors;
    counts[loads ? L1LoadCycles : L1StoreCycles] += divideUp(sectors * kSectorBytes, kLineBytes);
  }

  [[gnu::always_inline]] void offerSample(const Event& event, const Request& request, Access kind,
                                          unsigned cost, unsigned ideal) {
    constexpr unsigned kPlaceBits = 48;
    const std::uint64_t place = block_.number * kLanes + event.firstThread / kLanes;
    const std::uint64_t rank =
        (std::uint64_t((cost - ideal) * 256 + cost * 2 + (request.lanes == ~LaneMask{0}))
         << kPlaceBits) -
        place % (std::uint64_t{1} << kPlaceBits);
    std::uint64_t& best = lineOf(event).sampleRanks[std::size_t(kind)];
    if (rank <= best) return;
    best = rank;
    keepSample(event, request, {.access = kind, .cost = cost, .ideal = ideal});
  }

  [[gnu::noinline]] void keepSample(const Event& event, const Request& request, Sample sample) {
    sample.bytes = request.bytes;
    sample.groupLanes = sharedGroupLanes(request, sample.access == Access::SharedLoad);
    sample.block = block_.number;
    sample.warp = event.firstThread / kLanes;
    std::uint64_t lowest = UINT64_MAX;
    forEachLane(request.lanes,
                [&](unsigned i) { lowest = std::min(lowest, request.addresses[i]); });
    sample.offsets.assign(kLanes, -1);
    forEachLane(request.lanes, [&](unsigned lane) {
      sample.offsets[lane] =
          std::int64_t(request.addresses[lane] - lowest / kLineBytes * kLineBytes);
    });
    const std::pair key(sites_[event.header.site].line, sample.access);
    tally_.samples[key] = std::move(sample);
  }

  LaunchCounter& launch_;
  const LaunchPlan& plan_;
  const SiteCode* sites_;
  Patterns* patterns_ = nullptr;
  Tally tally_;
  std::uint64_t unreportedBlocks_ = 0;
  std::uint64_t reportedCycles_ = 0;

  // Of the running block.
  device::BlockView block_;
  std::uint64_t phase_ = 0;
  std::vector<WarpTrace>* traces_ = nullptr;
  std::array<std::uint64_t, kLanes> warpCycles_{};
};

}  // namespace

std::unique_ptr<device::BlockObserver> LaunchCounter::watchBlocks() {
  return std::make_unique<BlockCounter>(*this);
}

void LaunchCounter::add(Tally&& tally) {
  const std::lock_guard lock(mutex_);
  if (tally_) {
    tally_->merge(std::move(tally));
  } else {
    tally_ = std::move(tally);
  }
}

void LaunchCounter::countBlocks(std::uint64_t blocks) {
  progress_.update(plan_.code->name, plan_.number, finishedBlocks_ += blocks, plan_.blocks);
}

std::optional<Tally> LaunchCounter::takeTally() {
  if (finishedBlocks_ < plan_.blocks) return std::nullopt;
  return std::exchange(tally_, std::nullopt);
}

}  // namespace heddle::profile
