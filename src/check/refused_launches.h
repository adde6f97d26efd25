// Remembers refused launches until their thread asks for its last error.
#pragma once

#include <map>
#include <string>
#include <thread>

#include "check/state.h"

namespace heddle::check {

class RefusedLaunches {
 public:
  // These two act for the calling thread.
  void add(const device::Dim3& grid, const device::Dim3& block, std::size_t sharedBytes,
           device::Error error);
  void forgive() { byThread_.erase(std::this_thread::get_id()); }

  void report(State& state) const;

 private:
  struct Refusal {
    HostStack stack;
    std::string message;
    std::string help;
  };

  std::map<std::thread::id, std::map<std::uint64_t, Refusal>> byThread_;
};

}  // namespace heddle::check
