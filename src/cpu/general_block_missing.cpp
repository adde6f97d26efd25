// Lets the device link without the general schedule. A kernel that needs it faults.

#include "cpu/general_block.h"

namespace heddle::cpu {

class GeneralBlock::Scheduler {};
GeneralBlock::GeneralBlock(const codegen::KernelInfo&, void*, codegen::BlockContext&) {}
GeneralBlock::~GeneralBlock() = default;
void GeneralBlock::start() {}
bool GeneralBlock::advance() { __builtin_trap(); }

}  // namespace heddle::cpu
