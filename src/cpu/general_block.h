// One block running under the general schedule, which gives every lane a program counter.
#pragma once

#include <memory>

#include "codegen/abi.h"
#include "cpu/suspendable_block.h"

namespace heddle::cpu {

class GeneralBlock final : public SuspendableBlock {
 public:
  // `context` and the memory that it names belong to this block until it has finished.
  GeneralBlock(const codegen::KernelInfo& info, void* entry, codegen::BlockContext& context);
  ~GeneralBlock() override;

  void start(std::uint64_t seed) override;
  // It stands aside once all its threads have polled memory for a while.
  bool advance() override;

 private:
  class Scheduler;
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace heddle::cpu
