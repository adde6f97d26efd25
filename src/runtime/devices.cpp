// Operations on a whole device. The properties are read through the table of attributes, so the two
// always agree.

#include "runtime/devices.h"

#include <algorithm>
#include <cstdio>
#include <tuple>

#include "runtime/graph/capture.h"
#include "runtime/graph/executable.h"
#include "runtime/memory.h"
#include "runtime/modules.h"
#include "runtime/peers.h"
#include "runtime/platform.h"
#include "runtime/pools.h"
#include "runtime/programs.h"
#include "runtime/streams.h"
#include "runtime/textures.h"

namespace heddle::runtime {
namespace {

using BusAddress = std::array<unsigned, 3>;

BusAddress busAddressOf(const Context& context) {
  return {static_cast<unsigned>(context.attribute(cudaDevAttrPciDomainId)),
          static_cast<unsigned>(context.attribute(cudaDevAttrPciBusId)),
          static_cast<unsigned>(context.attribute(cudaDevAttrPciDeviceId))};
}

}  // namespace

cudaDeviceProp describe(const device::Device& device) {
  cudaDeviceProp properties{};
  const device::Identity identity = device.identity();
  identity.name.copy(properties.name, sizeof properties.name - 1);
  std::ranges::copy(identity.uuid, properties.uuid.bytes);
  properties.totalGlobalMem = identity.memoryBytes;
#define HEDDLE_PROPERTY(name, driverName, number, h100, field) \
  properties.field = device.attribute(cudaDevAttr##name).value_or(0);
#include <heddle/device_attributes.def>
  return properties;
}

int chooseDevice(const cudaDeviceProp& wanted) {
  for (int number = 0; number < deviceCount(); ++number) {
    const cudaDeviceProp offered = describe(contextAt(number).device());
    if (std::tie(offered.major, offered.minor) >= std::tie(wanted.major, wanted.minor) &&
        offered.totalGlobalMem >= wanted.totalGlobalMem) {
      return number;
    }
  }
  return 0;
}

void writeBusId(const Context& context, std::span<char> text) {
  const auto [domain, bus, slot] = busAddressOf(context);
  const int length = std::snprintf(text.data(), text.size(), "%04X:%02X:%02X.0", domain, bus, slot);
  require(static_cast<std::size_t>(length) < text.size());
}

int findByBusId(const char* text) {
  require(text != nullptr);
  unsigned domain = 0;
  unsigned bus = 0;
  unsigned slot = 0;
  // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): an overflow matches no device.
  if (std::sscanf(text, "%x:%x:%x", &domain, &bus, &slot) != 3) {
    domain = 0;
    require(std::sscanf(text, "%x:%x", &bus, &slot) == 2);
  }
  // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
  for (int number = 0; number < deviceCount(); ++number) {
    if (busAddressOf(contextAt(number)) == BusAddress{domain, bus, slot}) return number;
  }
  fail(cudaErrorInvalidDevice);
}

std::size_t getLimit(Context& context, cudaLimit limit) {
  std::size_t value = 0;
  context.check(context.use().getLimit(limit, value));
  return value;
}

void synchronizeDevice(Context& context) {
  device::Device& device = context.use();
  graph::requireNotCaptured(context);
  const auto unloaded = takeUnloadedModules(context);
  context.check(device.synchronize());
  trimPools(context);
}

void resetDevice(Context& context) {
  std::ignore = context.device().synchronize();  // A fault is no obstacle: the reset clears it.
  graph::destroyGraphs(context);
  destroyPools(context);
  releaseTextures(context);
  releaseMemory(context);
  destroyStreamsAndEvents(context);
  unloadModules(context);
  unloadPrograms(context);
  forgetPeers(context);
  context.reset();
  bindManagedVariables(context);
}

void releaseOwnedBy(Context& context, Owner owner) {
  std::ignore = context.device().synchronize();
  graph::destroyGraphs(context, owner);
  releaseTextures(context, owner);
  releaseMemory(context, owner);
  destroyStreamsAndEvents(context, owner);
  unloadModules(context, owner);
}

}  // namespace heddle::runtime
