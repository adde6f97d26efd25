// Allocating, registering, describing and freeing memory, and hints about managed memory.
#pragma once

#include <cstddef>

#include "runtime/allocations.h"
#include "runtime/streams.h"

namespace heddle::runtime {

// These give a null pointer for no bytes.
void* allocateDevice(std::size_t bytes);
cudaPitchedPtr allocatePitched(cudaExtent extent);
void* allocateManaged(std::size_t bytes, unsigned flags);
void* allocatePinned(std::size_t bytes, unsigned flags);
void registerHost(void* pointer, std::size_t bytes, unsigned flags);

// These wait for all the device's work first, as programs expect.
void freeDevice(void* pointer);
void freePinned(void* pointer);
void unregisterHost(void* pointer);

// The device or managed allocation that starts at `pointer`, and that a program may free.
Allocation findFreeable(const void* pointer);

// For the end of one context or of all: the device is idle, and its errors no longer matter.
void releaseMemory(Context& context, std::optional<Owner> owner = {});

cudaPointerAttributes describePointer(const void* pointer);
void* mappedPointer(const void* host);
unsigned hostFlags(const void* host);
void describeMemory(Context& context, std::size_t* freeBytes, std::size_t* totalBytes);

void advise(const void* pointer, std::size_t bytes, cudaMemoryAdvise advice,
            cudaMemLocation location);
void prefetch(const void* pointer, std::size_t bytes, cudaMemLocation location, Stream& stream);
// Managed memory is always attached to every stream, which is all that a program can ask for.
void checkAttachment(const void* pointer, std::size_t bytes, unsigned flags);

}  // namespace heddle::runtime
