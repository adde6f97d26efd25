// Dynamic parallelism: the host issues the launches that kernels make.
//
// CUDA promises only that a child starts by the time its parent has ended, and that the parent
// counts as complete once all its children are. So the host waits for a parent, and then gives its
// children to the same stream in the order of their launches, tail launches last, each followed by
// its own. The call that launches a parent therefore returns only when the last child has been
// queued.
#pragma once

#include <memory>

#include "runtime/context.h"

namespace heddle::runtime {

// Returns the module itself, unless its kernels use the device runtime.
std::unique_ptr<device::Module> serveLaunches(Context& context,
                                              std::unique_ptr<device::Module> module);

// Device::launch(), for a kernel of any module.
void launchWithChildren(Context& context, const device::Launch& launch, device::Stream* stream);

}  // namespace heddle::runtime
