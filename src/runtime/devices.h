// Operations on a whole device: describing it, waiting for it, and resetting it.
#pragma once

#include <span>

#include "runtime/context_stack.h"

namespace heddle::runtime {

cudaDeviceProp describe(const device::Device& device);

// The first device with at least the wanted compute capability and memory, or else the first.
int chooseDevice(const cudaDeviceProp& wanted);

void writeBusId(const Context& context, std::span<char> text);
int findByBusId(const char* text);

std::size_t getLimit(Context& context, cudaLimit limit);

void synchronizeDevice(Context& context);

// Frees all that the program made on the device. Variables get their initial values again.
void resetDevice(Context& context);
// Frees what one context made, on a device that others go on using.
void releaseOwnedBy(Context& context, Owner owner);

}  // namespace heddle::runtime
