// When each piece of work would run on the modelled GPU, and when the host would wait.
//
// Work starts once its stream and its engine are free. A GPU has an engine for copies in each
// direction and one for kernels, which small kernels share. The host spends time only on calls and
// on waiting: its own computing is left out, so the timeline is the same on every machine.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "device/observer.h"
#include "profile/report.h"

namespace heddle::profile {

// A track of bounded size: when it fills up, short neighbours are joined.
class Spans {
 public:
  void add(Span span);
  [[nodiscard]] const std::vector<Span>& list() const { return spans_; }

 private:
  void append(Span span);

  std::vector<Span> spans_;
  double grainUs_ = 0;  // No joined span is longer.
};

class Timeline {
 public:
  using StreamId = device::StreamId;

  struct Placement {
    std::uint32_t stream = 0;  // 0 for the default stream, and then in order of first use.
    double startUs = 0;
  };

  explicit Timeline(const Gpu& gpu) : gpu_(gpu) {}

  // `fill` is the part of the GPU, up to 1, that the kernel keeps from others.
  Placement runKernel(StreamId stream, const std::string& name, double us, double fill);
  void fill(StreamId stream, std::uint64_t bytes);
  void callHost(StreamId stream);
  Transfer copy(StreamId stream, Direction direction, Memory memory, std::uint64_t bytes);
  // The host has touched managed memory that the device had.
  Transfer faultToHost(std::uint64_t bytes);

  void record(const void* event, StreamId stream);
  void streamWaits(StreamId stream, const void* event);
  void awaitDevice(int device);
  void awaitStream(StreamId stream);
  void awaitEvent(const void* event);

  // Fills in the report's timeline and the times among its totals.
  void describe(Report& report) const;

 private:
  struct Engine {
    double freeUs = 0;
    Spans spans;
  };
  struct Device {
    Engine toDevice;
    Engine toHost;
    double kernelsFreeUs = 0;
    double legacyUs = 0;    // The ends of the work in the default stream, in the streams that
    double blockingUs = 0;  // wait for it, and in all streams.
    double allUs = 0;
  };
  struct Stream {
    StreamId id;
    std::uint32_t number = 0;
    double endUs = 0;
    Spans spans;
  };

  Stream& streamOf(StreamId id);
  double readyUs(const Stream& stream);
  void holdUntil(Stream& stream, double us);
  void queue(Stream& stream, const Span& span);
  void call(const std::string& name);
  void waitUntil(double us);
  [[nodiscard]] double transferUs(Direction direction, Memory memory, std::uint64_t bytes) const;

  const Gpu& gpu_;
  double hostUs_ = 0;
  bool hasWaited_ = true;  // Since the last call that queued work.
  Spans host_;
  std::map<int, Device> devices_;
  std::map<std::pair<int, std::uint64_t>, Stream> streams_;
  std::uint32_t numberedStreams_ = 0;
  std::map<const void*, double> events_;
  double kernelUs_ = 0;
  double busUs_ = 0;
};

}  // namespace heddle::profile
