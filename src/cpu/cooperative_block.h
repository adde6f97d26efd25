// One block of a cooperative launch under the structured schedule, which stands aside at a grid
// barrier.
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <vector>

#include "cpu/grid.h"
#include "cpu/suspendable_block.h"

namespace heddle::cpu {

class CooperativeBlock final : public SuspendableBlock {
 public:
  // `block` and the memory that it names belong to this object until it has finished.
  CooperativeBlock(void* entry, Block& block, Worker& worker);

  void start(std::uint64_t seed) override;
  bool advance() override;

  // Called from within the running block. Returns at its next advance().
  void standAside();

 private:
  static void runToEnd();

  codegen::StructuredEntry entry_;
  Block& block_;
  std::byte* stackTop_;
  ucontext_t own_{};
  ucontext_t* caller_ = nullptr;
  std::byte* stackInUse_ = nullptr;  // Null unless the block is standing aside.
  std::vector<std::byte> savedStack_;
};

}  // namespace heddle::cpu
