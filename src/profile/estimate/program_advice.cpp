// Advice on what happens between the kernels.
#include <fmt/format.h>

#include <algorithm>

#include "profile/estimate/advice.h"
#include "profile/words.h"

namespace heddle::profile {
namespace {

// Of the program's time.
constexpr double kLeastGain = 0.05;
// Fewer calls than this are not a habit.
constexpr std::uint64_t kManyCalls = 20;

Transfer sumOf(const Report& report, auto selects) {
  Transfer sum{.count = 0};
  for (const Transfer& transfer : report.transfers) {
    if (transfer.crossesBus() && selects(transfer)) sum.add(transfer);
  }
  return sum;
}

Transfer sumOfKind(const Report& report, Memory memory) {
  return sumOf(report, [&](const Transfer& transfer) { return transfer.memory == memory; });
}

// What these transfers would save as direct copies.
double directGainUs(const Gpu& gpu, const Transfer& sum) {
  return sum.us - double(sum.count) * gpu.copyUs - double(sum.bytes) / gpu.pinnedRate / 1e3;
}

}  // namespace

void adviseOnProgram(Report& report) {
  const Gpu& gpu = report.gpu;
  const Totals& totals = report.totals;
  const auto advise = [&](const char* kind, double gain, std::string problem, const char* remedy) {
    report.advice.push_back(
        {.kind = kind, .problem = std::move(problem), .remedy = remedy, .gainUs = gain});
  };
  const auto matters = [&](double gain) { return gain > kLeastGain * totals.us; };

  const Transfer pageable = sumOfKind(report, Memory::Pageable);
  if (const double gain = directGainUs(gpu, pageable); matters(gain)) {
    advise("pageable-copies", gain,
           fmt::format("{} of pageable memory is staged through the driver's buffer, at ~{} GB/s",
                       formatBytes(double(pageable.bytes)), gpu.pageableRate),
           "Allocate the host's buffers with cudaMallocHost, which the GPU reads directly.");
  }
  const Transfer faulted = sumOfKind(report, Memory::Managed);
  if (const double gain = directGainUs(gpu, faulted); matters(gain)) {
    advise("page-faults", gain,
           fmt::format("{} of managed memory moves by page faults",
                       formatBytes(double(faulted.bytes))),
           "Call cudaMemPrefetchAsync first, and keep the host off it between kernels.");
  }
  const double fixedUs = gpu.callUs + gpu.copyUs;
  const Transfer small = sumOf(report, [&](const Transfer& transfer) {
    return transfer.memory != Memory::Managed && transfer.us < 2 * fixedUs * double(transfer.count);
  });
  if (const double gain = double(small.count) * fixedUs;
      small.count >= kManyCalls && matters(gain)) {
    advise("small-copies", gain,
           fmt::format("{} of about {} each spend most of their time starting",
                       plural(double(small.count), "copy", "copies"),
                       formatBytes(double(small.bytes) / double(small.count))),
           "Gather them into one large copy.");
  }

  const double hidden = std::min(totals.kernelUs, totals.busUs) - totals.overlapUs;
  if (totals.busUs > totals.kernelUs && totals.kernelUs > 0) {
    advise("copies-dominate", hidden,
           fmt::format("the copies cost more than the kernels: ~{} against ~{}",
                       formatTime(totals.busUs), formatTime(totals.kernelUs)),
           "Keep data on the device between kernels, or overlap copies with them in streams.");
  } else if (matters(hidden)) {
    advise("no-overlap", hidden,
           fmt::format("kernels stand idle during ~{} of copies", formatTime(hidden)),
           "Cut the work into pieces, each with cudaMemcpyAsync and a kernel in its own stream.");
  }

  for (const Launch& kernel : report.kernels) {
    const auto count = double(kernel.count);
    if (kernel.count < kManyCalls || kernel.timing.us > 2 * gpu.callUs * count) continue;
    advise("many-launches", (count - 1) * gpu.callUs,
           fmt::format("{} is launched {} times, and each launch costs more than its work",
                       kernel.kernel, formatCount(count)),
           "Do several steps in one kernel, or replay the launches as a CUDA graph.");
    report.advice.back().kernel = kernel.kernel;
  }
  std::ranges::sort(report.advice, std::greater{}, &Advice::gainUs);
}

}  // namespace heddle::profile
