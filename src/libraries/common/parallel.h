// Shares a loop among threads, for the libraries that have no threads of their own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <vector>

namespace heddle::library {

// Calls body(part, begin, end) on up to `workers` parts of [0, count). An item takes about
// `itemNanoseconds`, and a part must repay the starting of its thread.
template <class Body>
void shareLoop(std::size_t count, double itemNanoseconds, unsigned workers, Body body) {
  constexpr double kShortestPartNanoseconds = 200'000;
  const double worthwhile = double(count) * itemNanoseconds / kShortestPartNanoseconds;
  const auto parts =
      unsigned(std::max(1.0, std::min({worthwhile, double(workers), double(count)})));
  const auto runPart = [&](unsigned part) {
    body(part, count * part / parts, count * (part + 1) / parts);
  };
  std::vector<std::future<void>> others;
  for (unsigned part = 1; part < parts; ++part) {
    // It is deferred only if the system has no thread to give.
    others.push_back(std::async(std::launch::async | std::launch::deferred, runPart, part));
  }
  runPart(0);
  for (auto& other : others) other.get();
}

}  // namespace heddle::library
