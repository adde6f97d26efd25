// The device decides when a meeting takes place. It is known here when the first lane leaves it.
#include "check/block_meetings.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>

namespace heddle::check {
namespace {

using device::EventHeader;

constexpr std::string_view kBarrierHelp =
    "every thread of the block must reach the same __syncthreads(): move it out of the branch or "
    "loop, and guard only the work";

unsigned firstThreadOf(const WarpEvent& event) {
  return event.firstThread + std::countr_zero(event.lanes);
}

std::uint32_t valueOf(const WarpEvent& event, unsigned lane) {
  std::uint32_t value = 0;
  std::memcpy(&value, &event.values[lane * sizeof value], sizeof value);
  return value;
}

}  // namespace

BlockMeetings::BlockMeetings(State& state, const LaunchFacts& launch, BlockOrder& order)
    : state_(state),
      launch_(launch),
      order_(order),
      warps_((launch.threads() + kLanes - 1) / kLanes) {}

void BlockMeetings::beginBlock(std::uint64_t block) {
  block_ = block;
  arrivals_.clear();
  bypasses_.clear();
  unsigned left = launch_.threads();
  for (Warp& warp : warps_) {
    warp.alive = ~0U >> (kLanes - std::min(left, kLanes));
    left -= kLanes;
  }
}

Actor BlockMeetings::actorAt(std::uint32_t site, unsigned thread) const {
  return {launch_.operation.get(), launch_.kernel().sites[site].line, thread, block_};
}

void BlockMeetings::arriveAtBarrier(const WarpEvent& event) {
  const unsigned lane = std::countr_zero(event.lanes);
  Warp& warp = warps_[event.firstThread / kLanes];
  const bool waits = (event.header.flags & EventHeader::Waits) != 0;
  if (valueOf(event, lane) != 0 || event.addresses[lane] != 0 || !waits) {
    order_.arriveAtNamedBarrier(event.firstThread / kLanes, event.addresses[lane]);
    warp.atNamedBarrier |= waits ? event.lanes : 0;
    warp.namedBarrierSite = event.header.site;
    return;
  }
  warp.atBarrier |= event.lanes;
  if (std::ranges::count(arrivals_, event.header.site,
                         &std::pair<std::uint32_t, unsigned>::first) == 0)
    arrivals_.emplace_back(event.header.site, firstThreadOf(event));
}

void BlockMeetings::leaveBarrier(const WarpEvent& event) {
  Warp& warp = warps_[event.firstThread / kLanes];
  if ((warp.atNamedBarrier & event.lanes) != 0) {
    warp.atNamedBarrier &= ~event.lanes;
    order_.leaveNamedBarrier(event.firstThread / kLanes,
                             event.addresses[std::countr_zero(event.lanes)]);
  } else if ((warp.atBarrier & event.lanes) != 0) {
    openBarrier();
  }
}

void BlockMeetings::bypassBarrier(const WarpEvent& event) {
  bypasses_.try_emplace(event.header.site, firstThreadOf(event));
}

void BlockMeetings::openBarrier() {
  const Actor first = actorAt(arrivals_[0].first, arrivals_[0].second);
  if (arrivals_.size() > 1) {
    const Actor second = actorAt(arrivals_[1].first, arrivals_[1].second);
    state_.reporter.note(Kind::BarrierDivergence, {keyOf(first), keyOf(second)}, [&] {
      Finding finding = findingAt(state_, first, "reached");
      finding.locations.push_back(locate(state_, second, "reached by " + nameOfThread(second)));
      finding.culprits = 2;
      finding.message = keyOf(first) != keyOf(second)
                            ? "the threads of a block wait at different barriers"
                            : "the threads of a block reach a barrier through different calls";
      finding.help = kBarrierHelp;
      return finding;
    });
  } else if (const auto past = bypasses_.find(arrivals_[0].first); past != bypasses_.end()) {
    state_.reporter.note(Kind::BarrierDivergence, {keyOf(first)}, [&] {
      Finding finding = findingAt(state_, first, "reached");
      finding.message = fmt::format("some threads wait at a barrier that {} has gone past",
                                    nameOfThread(actorAt(past->first, past->second)));
      finding.help = kBarrierHelp;
      return finding;
    });
  }
  arrivals_.clear();
  for (Warp& warp : warps_) warp.atBarrier = 0;
  order_.synchronizeBlock();
}

void BlockMeetings::arriveInWarp(const WarpEvent& event) {
  Warp& warp = warps_[event.firstThread / kLanes];
  const bool shuffles = (event.header.flags & EventHeader::Shuffles) != 0;
  warp.arrived |= event.lanes;
  warp.shuffling = shuffles ? warp.shuffling | event.lanes : warp.shuffling & ~event.lanes;
  forEachLane(event.lanes, [&](unsigned lane) {
    const auto members = LaneMask(event.addresses[lane]);
    warp.lanes[lane] = {members, event.header.site, valueOf(event, lane) % kLanes,
                        event.shadows[lane]};
    if ((members >> lane & 1) == 0)
      reportMask(actorAt(event.header.site, event.firstThread + lane), members, 0);
  });
}

void BlockMeetings::leaveInWarp(WarpEvent& event) {
  const unsigned number = event.firstThread / kLanes;
  const Warp& warp = warps_[number];
  while (const LaneMask unmet = event.lanes & warp.arrived) meet(number, std::countr_zero(unmet));
  if ((event.header.flags & EventHeader::Shuffles) != 0) event.shadows = warp.results;
}

void BlockMeetings::meet(unsigned number, unsigned lane) {
  Warp& warp = warps_[number];
  const LaneMask members = warp.lanes[lane].members;
  const LaneMask present = (members | 1U << lane) & warp.arrived;
  const bool isMember = (members >> lane & 1) != 0;
  if (const LaneMask absent = members & warp.alive & ~present; absent != 0 && isMember)
    reportMask(actorAt(warp.lanes[lane].site, number * kLanes + lane), members, absent);
  forEachLane(present & warp.shuffling, [&](unsigned each) {
    const Lane& own = warp.lanes[each];
    if ((present >> own.source & 1) != 0) {
      warp.results[each] =
          (warp.shuffling >> own.source & 1) != 0 ? warp.lanes[own.source].shadow : 0;
    } else {
      warp.results[each] =
          isMember ? shadowOfAbsentLane(actorAt(own.site, number * kLanes + each), own.source) : 0;
    }
  });
  warp.arrived &= ~present;
  order_.synchronizeLanes(number, present, (warp.alive & ~present) == 0);
}

// The upper lanes of a reduction often take such values and never use them.
std::uint32_t BlockMeetings::shadowOfAbsentLane(const Actor& actor, unsigned source) {
  constexpr std::uint32_t kFourBytes = 0xF;
  const Tag tag = state_.origins.find({keyOf(actor), 1}, [&] {
    return Origin{
        .absentLane = source, .read = launch_.kernel().lines[actor.line], .isComputed = true};
  });
  return std::uint32_t{tag} << device::Shadow::kOriginShift | kFourBytes;
}

void BlockMeetings::reportMask(const Actor& actor, LaneMask members, LaneMask absent) {
  state_.reporter.note(Kind::BadWarpMask, {keyOf(actor)}, [&] {
    Finding finding = findingAt(state_, actor, "called");
    finding.message =
        absent == 0
            ? fmt::format("lane {} calls a warp function whose mask, {:#010x}, leaves it out",
                          actor.thread % kLanes, members)
            : fmt::format("a warp function's mask, {:#010x}, names lane {}, which does not call it",
                          members, std::countr_zero(absent));
    finding.help =
        "the mask must name just the lanes that make the call: take it from __ballot_sync "
        "with the branch's own condition";
    return finding;
  });
}

void BlockMeetings::exit(const WarpEvent& event) {
  warps_[event.firstThread / kLanes].alive &= ~event.lanes;
}

std::vector<Actor> BlockMeetings::waiting() const {
  std::map<std::uint32_t, unsigned> threads(arrivals_.begin(), arrivals_.end());
  for (unsigned number = 0; number < warps_.size(); ++number) {
    const Warp& warp = warps_[number];
    if (warp.atNamedBarrier != 0)
      threads.try_emplace(warp.namedBarrierSite,
                          number * kLanes + std::countr_zero(warp.atNamedBarrier));
  }
  std::vector<Actor> actors;
  actors.reserve(threads.size());
  for (const auto& [site, thread] : threads) actors.push_back(actorAt(site, thread));
  return actors;
}

}  // namespace heddle::check
