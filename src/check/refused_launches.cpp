#include "check/refused_launches.h"

#include <fmt/format.h>

#include <algorithm>

#include "check/wording.h"

namespace heddle::check {
namespace {

using device::Dim3;

constexpr unsigned kMostBlockThreads = 1024;

std::string explainRefusal(const Dim3& grid, const Dim3& block, std::size_t sharedBytes) {
  if (std::ranges::count(grid, 0) + std::ranges::count(block, 0) != 0)
    return "A grid or block can't be empty: round the number of blocks up";
  if (std::uint64_t{block[0]} * block[1] * block[2] > kMostBlockThreads)
    return "A block has at most 1024 threads";
  if (sharedBytes != 0) return "Beyond 48 KB, shared memory needs cudaFuncSetAttribute";
  return "`heddle devices` lists the limits";
}

}  // namespace

void RefusedLaunches::add(const Dim3& grid, const Dim3& block, std::size_t sharedBytes,
                          device::Error error) {
  if (device::isSticky(error)) return;  // An earlier kernel's fault has been told already.
  const HostStack stack = HostStack::here();
  byThread_[std::this_thread::get_id()].try_emplace(
      stack.hash(), stack,
      fmt::format("a launch with {} is refused with {}, and the program never asks",
                  describeLaunch("", grid, block, sharedBytes), device::errorName(error)),
      "call cudaGetLastError() after each launch. " + explainRefusal(grid, block, sharedBytes));
}

void RefusedLaunches::report(State& state) const {
  for (const auto& [thread, refusals] : byThread_) {
    for (const auto& [key, refusal] : refusals) {
      state.reporter.note(Kind::UncheckedError, {key}, [&] {
        Finding finding = findingAt(state, refusal.stack, "launched here");
        finding.message = refusal.message;
        finding.help = refusal.help;
        return finding;
      });
    }
  }
}

}  // namespace heddle::check
