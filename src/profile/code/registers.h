// An estimate of the registers that NVIDIA's compiler would give each thread.
#pragma once

#include <cstdint>

#include "ptx/layout.h"

namespace heddle::profile {

std::uint32_t estimateRegisters(const ptx::KernelResources& kernel);

}  // namespace heddle::profile
