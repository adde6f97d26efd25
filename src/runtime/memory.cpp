// The rules for each kind of memory. Which error each mistake gives was recorded on an H100: see
// tests/runtime/recorded/allocation.cu.

#include "runtime/memory.h"

#include <mutex>
#include <tuple>

#include "device/observer.h"
#include "device/sharing.h"
#include "runtime/graph/blocks.h"
#include "runtime/graph/capture.h"
#include "runtime/platform.h"
#include "runtime/pools.h"

namespace heddle::runtime {
namespace {

constexpr std::size_t kPitchUnit = 512;

AllocationTable& table() { return AllocationTable::instance(); }

void* allocate(MemoryKind kind, std::size_t bytes, unsigned hostFlags = 0) {
  Context& context = currentContext();
  graph::requireSafeForCaptures();
  if (bytes == 0) return nullptr;
  const Address base = allocateOnDevice(context, kind, bytes);
  table().add(
      {.base = base, .bytes = bytes, .kind = kind, .context = &context, .hostFlags = hostFlags});
  return pointerTo(base);
}

device::Error release(const Allocation& allocation) {
  device::Device& device = allocation.context->device();
  if (allocation.isImported) return device.sharing().closeMemory(allocation.base);
  if (allocation.kind == MemoryKind::Registered) return device.unregisterHost(allocation.base);
  return device.release(allocation.kind, allocation.base, sizeOnDevice(allocation));
}

void waitAndRelease(const Allocation& allocation) {
  Context& context = *allocation.context;
  context.check(context.use().synchronize());
  require(table().remove(allocation.base));
  context.check(release(allocation));
}

Allocation findStart(const void* pointer, cudaError_t unknown = cudaErrorInvalidValue) {
  const auto allocation = table().find(addressOf(pointer));
  require(allocation.has_value(), unknown);
  require(allocation->base == addressOf(pointer));
  return *allocation;
}

Allocation findManaged(const void* pointer, std::size_t bytes) {
  const auto allocation = table().find(addressOf(pointer));
  require(allocation && allocation->kind == MemoryKind::Managed &&
          allocation->holds(addressOf(pointer), bytes));
  return *allocation;
}

// Null for the host.
const device::Device* deviceAt(cudaMemLocation location) {
  switch (location.type) {
    case cudaMemLocationTypeDevice: return &contextAt(location.id).device();
    case cudaMemLocationTypeHost:
    case cudaMemLocationTypeHostNuma:
    case cudaMemLocationTypeHostNumaCurrent: return nullptr;
    default: fail(cudaErrorInvalidValue);
  }
}

// Freeing a null pointer is how programs start a device.
void startDevice() {
  Context& context = currentContext();
  graph::requireSafeForCaptures();
  context.check(context.use().start());
}

}  // namespace

void* allocateDevice(std::size_t bytes) { return allocate(MemoryKind::Device, bytes); }

cudaPitchedPtr allocatePitched(cudaExtent extent) {
  cudaPitchedPtr result = {nullptr, 0, extent.width, extent.height};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return result;
  std::size_t bytes = 0;
  require(!__builtin_mul_overflow((extent.width - 1) / kPitchUnit + 1, kPitchUnit, &result.pitch) &&
          !__builtin_mul_overflow(result.pitch, extent.height, &bytes) &&
          !__builtin_mul_overflow(bytes, extent.depth, &bytes));
  result.ptr = allocateDevice(bytes);
  return result;
}

void* allocateManaged(std::size_t bytes, unsigned flags) {
  require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
  return allocate(MemoryKind::Managed, bytes);
}

void* allocatePinned(std::size_t bytes, unsigned flags) {
  requireFlags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
  return allocate(MemoryKind::Pinned, bytes,
                  (flags & cudaHostAllocWriteCombined) | cudaHostAllocMapped);
}

void registerHost(void* pointer, std::size_t bytes, unsigned flags) {
  Context& context = currentContext();
  device::Device& device = context.use();
  const Address base = addressOf(pointer);
  graph::requireSafeForCaptures();
  require(base != 0 && base + bytes > base);
  requireFlags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
                          cudaHostRegisterReadOnly);
  if ((flags & cudaHostRegisterIoMemory) != 0) failUnsupported("cudaHostRegisterIoMemory");

  static std::mutex oneAtATime;
  const std::scoped_lock lock(oneAtATime);
  if (const auto known = table().find(base, bytes)) {
    fail(known->kind == MemoryKind::Registered ? cudaErrorHostMemoryAlreadyRegistered
                                               : cudaErrorInvalidValue);
  }
  Address mapped = 0;
  context.check(device.registerHost(base, bytes, (flags & cudaHostRegisterReadOnly) != 0, mapped));
  table().add({.base = base,
               .bytes = bytes,
               .kind = MemoryKind::Registered,
               .context = &context,
               .mappedBase = mapped,
               .hostFlags = flags | cudaHostRegisterMapped});
}

Allocation findFreeable(const void* pointer) {
  device::tell(&device::Observer::askedToFree, addressOf(pointer), false);
  Allocation allocation = findStart(pointer);
  require(!allocation.isOnHost() && !allocation.isVariable && !allocation.isMapping);
  return allocation;
}

void freeDevice(void* pointer) {
  startDevice();
  if (pointer == nullptr || graph::freeBlock(pointer, nullptr)) return;
  const Allocation allocation = findFreeable(pointer);
  waitAndRelease(allocation);
  if (allocation.pool) noteFreed(allocation);
}

void freePinned(void* pointer) {
  startDevice();
  if (pointer == nullptr) return;
  device::tell(&device::Observer::askedToFree, addressOf(pointer), true);
  const Allocation allocation = findStart(pointer);
  require(allocation.kind == MemoryKind::Pinned);
  waitAndRelease(allocation);
}

void unregisterHost(void* pointer) {
  graph::requireSafeForCaptures();
  require(pointer != nullptr);
  const Allocation allocation = findStart(pointer, cudaErrorHostMemoryNotRegistered);
  require(allocation.kind == MemoryKind::Registered);
  waitAndRelease(allocation);
}

void releaseMemory(Context& context, std::optional<Owner> owner) {
  // Variables and pools outlive any one context.
  const auto ends = [&](const Allocation& allocation) {
    return allocation.context == &context && !allocation.isMapping &&
           (!owner || (allocation.owner == *owner && !allocation.isVariable && !allocation.pool));
  };
  for (const Allocation& allocation : table().removeIf(ends)) {
    if (!allocation.isVariable) std::ignore = release(allocation);
  }
}

cudaPointerAttributes describePointer(const void* pointer) {
  const Address address = addressOf(pointer);
  const auto allocation = table().find(address);
  if (!allocation) {
    return {.type = cudaMemoryTypeUnregistered,
            .device = cudaInvalidDeviceId,
            .hostPointer = pointerTo(address)};
  }
  cudaPointerAttributes attributes = {
      .type = allocation->isOnHost() ? cudaMemoryTypeHost : cudaMemoryTypeManaged,
      .device = allocation->context->number(),
      .devicePointer = pointerTo(allocation->mappedBase + (address - allocation->base)),
      .hostPointer = pointerTo(address)};
  if (allocation->kind == MemoryKind::Device) {
    attributes.type = cudaMemoryTypeDevice;
    attributes.hostPointer = nullptr;
  }
  return attributes;
}

void* mappedPointer(const void* host) {
  const cudaPointerAttributes attributes = describePointer(host);
  require(attributes.hostPointer != nullptr && attributes.devicePointer != nullptr);
  return attributes.devicePointer;
}

unsigned hostFlags(const void* host) {
  const auto allocation = table().find(addressOf(host));
  require(allocation && allocation->isOnHost());
  return allocation->hostFlags;
}

void describeMemory(Context& context, std::size_t* freeBytes, std::size_t* totalBytes) {
  device::Device& device = context.use();
  if (freeBytes != nullptr) context.check(device.freeMemoryBytes(*freeBytes));
  if (totalBytes != nullptr) *totalBytes = device.identity().memoryBytes;
}

void advise(const void* pointer, std::size_t bytes, cudaMemoryAdvise advice,
            cudaMemLocation location) {
  require(bytes > 0 && advice >= cudaMemAdviseSetReadMostly &&
          advice <= cudaMemAdviseUnsetAccessedBy);
  const bool usesLocation =
      advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
  Context& context = *findManaged(pointer, bytes).context;
  context.check(context.use().advise(addressOf(pointer), bytes, advice,
                                     usesLocation ? deviceAt(location) : nullptr));
}

void prefetch(const void* pointer, std::size_t bytes, cudaMemLocation location, Stream& stream) {
  require(bytes > 0);
  findManaged(pointer, bytes);
  const device::Device* target = deviceAt(location);
  stream.submit(OtherWork{.issue = [=](device::Device& device, device::Stream* native) {
    return device.prefetch(addressOf(pointer), bytes, target, native);
  }});
}

void checkAttachment(const void* pointer, std::size_t bytes, unsigned flags) {
  require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
          flags == cudaMemAttachSingle);
  const Allocation allocation = findManaged(pointer, bytes);
  require(allocation.base == addressOf(pointer) && (bytes == 0 || bytes == allocation.bytes));
}

}  // namespace heddle::runtime
