#include "profile/estimate/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "profile/estimate/time.h"
#include "profile/words.h"

namespace heddle::profile {
namespace {

constexpr std::size_t kMostSpans = 2000;
constexpr std::size_t kMostStreamTracks = 64;
// The driver takes a pageable copy of up to this size into its own buffer, and returns at once.
constexpr std::uint64_t kBufferedBytes = 64 << 10;

// How long kernels and copies run at once. A joined span is taken to be evenly busy.
double overlapUs(const std::vector<Span>& spans) {
  struct Edge {
    double us;
    bool isKernel;
    double change;
  };
  std::vector<Edge> edges;
  for (const Span& span : spans) {
    if (span.activity == Activity::OnDevice) continue;
    const double busy = ratio(span.busyUs(), span.endUs - span.startUs);
    edges.push_back({span.startUs, span.activity == Activity::Kernel, busy});
    edges.push_back({span.endUs, span.activity == Activity::Kernel, -busy});
  }
  std::ranges::sort(edges, {}, &Edge::us);
  double total = 0;
  double kernels = 0;
  double copies = 0;
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    (edges[i].isKernel ? kernels : copies) += edges[i].change;
    total += (edges[i + 1].us - edges[i].us) * std::clamp(kernels, 0.0, 1.0) *
             std::clamp(copies, 0.0, 1.0);
  }
  return total;
}

}  // namespace

void Spans::append(Span span) {
  if (spans_.empty() || span.endUs - spans_.back().startUs > grainUs_) {
    spans_.push_back(std::move(span));
    return;
  }
  // The longer of the two gives the colour.
  Span& last = spans_.back();
  if (span.busyUs() > last.busyUs()) last.activity = span.activity;
  if (last.name != span.name) last.name = "mixed work";
  last.idleUs += span.startUs - last.endUs + span.idleUs;
  last.endUs = span.endUs;
  last.count += span.count;
  last.bytes += span.bytes;
}

void Spans::add(Span span) {
  append(std::move(span));
  if (spans_.size() <= kMostSpans) return;
  // No two neighbours then fit in one grain, so at most half as many remain.
  grainUs_ = (spans_.back().endUs - spans_.front().startUs) * 4 / kMostSpans;
  for (Span& old : std::exchange(spans_, {})) append(std::move(old));
}

Timeline::Stream& Timeline::streamOf(StreamId id) {
  const auto [found, isNew] = streams_.try_emplace({id.device, id.isLegacy ? 0 : id.number + 1});
  if (isNew) found->second = {.id = id, .number = id.isLegacy ? 0 : ++numberedStreams_};
  return found->second;
}

double Timeline::readyUs(const Stream& stream) {
  const Device& device = devices_[stream.id.device];
  const double others = stream.id.isLegacy   ? device.blockingUs
                        : stream.id.blocking ? device.legacyUs
                                             : 0;
  return std::max({hostUs_, stream.endUs, others});
}

void Timeline::holdUntil(Stream& stream, double us) {
  Device& device = devices_[stream.id.device];
  stream.endUs = std::max(stream.endUs, us);
  if (stream.id.isLegacy) device.legacyUs = stream.endUs;
  if (stream.id.blocking) device.blockingUs = std::max(device.blockingUs, us);
  device.allUs = std::max(device.allUs, us);
}

void Timeline::queue(Stream& stream, const Span& span) {
  holdUntil(stream, span.endUs);
  if (stream.number < kMostStreamTracks) stream.spans.add(span);
}

void Timeline::call(const std::string& name) {
  host_.add({name, Activity::Call, hostUs_, hostUs_ + gpu_.callUs});
  hostUs_ += gpu_.callUs;
  hasWaited_ = false;
}

void Timeline::waitUntil(double us) {
  const double end = us + gpu_.waitUs;
  if (end <= hostUs_ || (hasWaited_ && us <= hostUs_)) return;
  host_.add({"waiting", Activity::Wait, hostUs_, end});
  hostUs_ = end;
  hasWaited_ = true;
}

Timeline::Placement Timeline::runKernel(StreamId id, const std::string& name, double us,
                                        double fill) {
  call("launch " + name);
  Stream& stream = streamOf(id);
  Device& device = devices_[id.device];
  const double start = std::max(readyUs(stream), device.kernelsFreeUs);
  device.kernelsFreeUs = start + us * fill;
  queue(stream, {name, Activity::Kernel, start, start + us});
  kernelUs_ += us;
  return {stream.number, start};
}

void Timeline::fill(StreamId id, std::uint64_t bytes) {
  call("memset");
  Stream& stream = streamOf(id);
  const double start = readyUs(stream);
  const double end = start + estimateTunedUs(gpu_, double(bytes));
  queue(stream, {"memset", Activity::OnDevice, start, end, 1, bytes});
}

void Timeline::callHost(StreamId id) {
  Stream& stream = streamOf(id);
  holdUntil(stream, readyUs(stream));
}

double Timeline::transferUs(Direction direction, Memory memory, std::uint64_t bytes) const {
  if (direction == Direction::DeviceToDevice) return estimateTunedUs(gpu_, 2.0 * double(bytes));
  const double kilobytes = double(bytes) / 1e3;
  if (memory == Memory::Managed) return gpu_.faultUs + kilobytes / gpu_.faultRate;
  const bool staged = memory == Memory::Pageable || direction == Direction::HostToHost;
  return gpu_.copyUs + kilobytes / (staged ? gpu_.pageableRate : gpu_.pinnedRate);
}

Transfer Timeline::copy(StreamId id, Direction direction, Memory memory, std::uint64_t bytes) {
  const std::string name = describeTransfer(direction, memory);
  // A kernel's page faults need no call.
  if (memory != Memory::Managed) call(name);
  Stream& stream = streamOf(id);
  Device& device = devices_[id.device];
  const bool inward = direction == Direction::HostToDevice;
  Transfer transfer{direction,
                    memory,
                    1,
                    bytes,
                    stream.number,
                    readyUs(stream),
                    transferUs(direction, memory, bytes)};
  Span span{.name = name, .activity = Activity::OnDevice, .bytes = bytes};
  Engine& engine = inward ? device.toDevice : device.toHost;
  if (transfer.crossesBus()) transfer.startUs = std::max(transfer.startUs, engine.freeUs);
  span.startUs = transfer.startUs;
  span.endUs = transfer.startUs + transfer.us;
  if (transfer.crossesBus()) {
    span.activity = memory == Memory::Managed ? Activity::Migration
                    : inward                  ? Activity::ToDevice
                                              : Activity::ToHost;
    engine.freeUs = span.endUs;
    engine.spans.add(span);
    busUs_ += transfer.us;
  }
  queue(stream, span);
  // The host itself feeds a pageable copy to the bus, through a pinned buffer of the driver's.
  if (memory == Memory::Pageable && bytes > kBufferedBytes) waitUntil(span.endUs);
  return transfer;
}

Transfer Timeline::faultToHost(std::uint64_t bytes) {
  Engine& engine = devices_[0].toHost;
  const Transfer transfer{Direction::DeviceToHost,
                          Memory::Managed,
                          1,
                          bytes,
                          0,
                          std::max(hostUs_, engine.freeUs),
                          transferUs(Direction::DeviceToHost, Memory::Managed, bytes)};
  engine.freeUs = transfer.startUs + transfer.us;
  engine.spans.add({describeTransfer(transfer.direction, transfer.memory), Activity::Migration,
                    transfer.startUs, engine.freeUs, 1, bytes});
  busUs_ += transfer.us;
  waitUntil(engine.freeUs);
  return transfer;
}

void Timeline::record(const void* event, StreamId id) {
  Stream& stream = streamOf(id);
  holdUntil(stream, events_[event] = readyUs(stream));
}

void Timeline::streamWaits(StreamId id, const void* event) {
  holdUntil(streamOf(id), events_[event]);
}

void Timeline::awaitDevice(int device) { waitUntil(devices_[device].allUs); }

void Timeline::awaitStream(StreamId id) {
  waitUntil(id.isLegacy ? devices_[id.device].blockingUs : streamOf(id).endUs);
}

void Timeline::awaitEvent(const void* event) { waitUntil(events_[event]); }

void Timeline::describe(Report& report) const {
  const auto addTrack = [&](int device, const std::string& name, const Spans& spans) {
    if (spans.list().empty()) return;
    const bool several = device >= 0 && devices_.size() > 1;
    report.timeline.push_back(
        {several ? fmt::format("GPU {}: {}", device, name) : name, spans.list()});
  };
  Totals& totals = report.totals;
  totals.us = hostUs_;
  totals.kernelUs = kernelUs_;
  totals.busUs = busUs_;
  addTrack(-1, "Host", host_);
  for (const auto& [number, device] : devices_) {
    totals.us = std::max(totals.us, device.allUs);
    addTrack(number, "PCIe to device", device.toDevice.spans);
    addTrack(number, "PCIe to host", device.toHost.spans);
  }
  std::vector<Span> work;
  for (const auto& [key, stream] : streams_) {
    addTrack(stream.id.device,
             stream.id.isLegacy ? "Default stream" : fmt::format("Stream {}", stream.number),
             stream.spans);
    work.insert(work.end(), stream.spans.list().begin(), stream.spans.list().end());
  }
  totals.overlapUs = std::min({overlapUs(work), kernelUs_, busUs_});
}

}  // namespace heddle::profile
