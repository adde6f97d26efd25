// Builds the report from a program's work, which it is given in program order.
#pragma once

#include <map>
#include <tuple>

#include "profile/count/launch_counter.h"
#include "profile/count/managed.h"
#include "profile/estimate/time.h"
#include "profile/estimate/timeline.h"

namespace heddle::profile {

// What a library's call did, as far as it tells.
struct LibraryWork {
  std::string name;
  double flops = 0;
  std::vector<Range> regions;
};

class Recorder {
 public:
  using StreamId = device::StreamId;

  explicit Recorder(const Gpu& gpu) : report_{.gpu = gpu}, timeline_(report_.gpu), l2_(gpu) {}

  Timeline& timeline() { return timeline_; }
  Residency& residency() { return residency_; }

  void addLaunch(const LaunchPlan& plan, const Tally& tally, StreamId stream);
  void addUnfinishedLaunch() { ++report_.totals.unfinished; }
  void addLibraryWork(const LibraryWork& work, StreamId stream);
  void addCopy(const device::Copy& copy, StreamId stream, unsigned l2Level);
  void addFill(const device::Fill& fill, StreamId stream, unsigned l2Level);
  void addPrefetch(Range range, bool toDevice, StreamId stream);
  void addHostUse(const std::vector<Range>& ranges);

  Report finish();

 private:
  // The launches of one kernel with one kind of block.
  struct Group {
    Launch all;
    Launch unlisted;  // Those that came too late for an entry of their own.
    double longestUs = 0;
    double blockLengths = 0;  // Sums over the launches, of the fields of Spread.
    double longestWarps = 0;
    std::map<std::pair<std::uint32_t, Access>, Sample> samples;
  };

  std::vector<Counts> countLines(const LaunchPlan& plan, const Tally& tally);
  void migrate(const std::vector<Range>& ranges, StreamId stream);
  void addTransfer(const Transfer& transfer);

  Report report_;
  Timeline timeline_;
  L2Model l2_;
  Residency residency_;
  std::map<std::tuple<std::shared_ptr<const KernelCode>, device::Dim3, std::uint64_t>, std::size_t>
      groupNumbers_;
  std::vector<Group> groups_;  // In order of first launch.
  std::map<std::pair<Direction, Memory>, Transfer> unlistedTransfers_;
};

// From the first byte of a box to its last.
Range rangeOf(const device::Place& place, const device::Extent& extent);

}  // namespace heddle::profile
