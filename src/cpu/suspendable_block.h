// A block that can stand aside while it waits for others, and go on later.
#pragma once

#include <cstdint>

namespace heddle::cpu {

class SuspendableBlock {
 public:
  virtual ~SuspendableBlock() = default;

  // Starts the block that its context's blockIdx names. An object serves many blocks in turn.
  // Unless `seed` is 0, it may shuffle the order of the warps.
  virtual void start(std::uint64_t seed) = 0;

  // Runs until the block has finished (true), or may be waiting for another (false). Then the
  // caller should let others run, those not yet started too, before it calls again, on the same
  // worker. A fault may jump out of this call.
  virtual bool advance() = 0;
};

}  // namespace heddle::cpu
