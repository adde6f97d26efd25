// A GPU enforces peer access with its page tables. CPU devices share theirs, so the runtime keeps
// the permissions and looks through each launch's arguments. A program may pass a pointer that the
// kernel never uses, so what it finds is only handed to the device to watch.

#include "runtime/peers.h"

#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "runtime/allocations.h"
#include "runtime/platform.h"
#include "runtime/pools.h"
#include "runtime/tables.h"
#include "runtime/virtual_memory.h"

namespace heddle::runtime {
namespace {

// From one device to another.
struct Link {
  bool enabled = false;
  bool servesPools = false;
};

struct Links {
  std::mutex mutex;
  std::map<std::pair<const Context*, const Context*>, Link> between;
};

void changeLink(Context& context, Context& peer, Link& link, Link changed) {
  const bool connected = changed.enabled || changed.servesPools;
  if (connected != (link.enabled || link.servesPools)) {
    context.check(context.use().setPeerAccess(peer.device(), connected));
  }
  link = changed;
}

bool mayUse(const Context& context, const Allocation& allocation, Address address) {
  if (allocation.isMapping) return mappingAccess(context, address) != cudaMemAccessFlagsProtNone;
  if (allocation.context == &context || allocation.kind != MemoryKind::Device) return true;
  if (allocation.pool) return isOpenTo(*allocation.pool, context);
  auto& links = immortal<Links>();
  const std::scoped_lock lock(links.mutex);
  return links.between[{&context, allocation.context}].enabled;
}

}  // namespace

int peerAttribute(cudaDeviceP2PAttr attribute, Context& context, Context& peer) {
  require(&context != &peer, cudaErrorInvalidDevice);
  int value = 0;
  context.check(context.device().peerAttribute(attribute, peer.device(), value));
  return value;
}

bool canAccessPeer(Context& context, Context& peer) {
  return &context != &peer && peerAttribute(cudaDevP2PAttrAccessSupported, context, peer) != 0;
}

void setPeerAccess(Context& context, Context& peer, bool enabled) {
  require(canAccessPeer(context, peer),
          enabled ? cudaErrorPeerAccessUnsupported : cudaErrorPeerAccessNotEnabled);
  auto& links = immortal<Links>();
  const std::scoped_lock lock(links.mutex);
  Link& link = links.between[{&context, &peer}];
  require(link.enabled != enabled,
          enabled ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled);
  changeLink(context, peer, link, {enabled, link.servesPools});
}

void connectPeer(Context& context, Context& peer) {
  require(canAccessPeer(context, peer), cudaErrorInvalidDevice);
  auto& links = immortal<Links>();
  const std::scoped_lock lock(links.mutex);
  Link& link = links.between[{&context, &peer}];
  changeLink(context, peer, link, {link.enabled, true});
}

void forgetPeers(const Context& context) {
  auto& links = immortal<Links>();
  const std::scoped_lock lock(links.mutex);
  std::erase_if(links.between, [&](const auto& entry) {
    return entry.first.first == &context || entry.first.second == &context;
  });
}

std::vector<device::ForeignMemory> findForeignMemory(const Context& context,
                                                     const device::Launch& launch) {
  std::vector<device::ForeignMemory> found;
  if (deviceCount() == 1) return found;
  void** argument = launch.arguments;
  for (const device::Parameter& parameter : launch.kernel->traits().parameters) {
    const auto* bytes = static_cast<const char*>(*argument++);
    for (std::size_t at = 0; at + sizeof(Address) <= parameter.bytes; at += sizeof(Address)) {
      Address word = 0;
      std::memcpy(&word, bytes + at, sizeof word);
      const auto allocation = AllocationTable::instance().find(word);
      if (allocation && !mayUse(context, *allocation, word)) {
        found.push_back({allocation->base, allocation->bytes, allocation->context->number()});
      }
    }
  }
  return found;
}

}  // namespace heddle::runtime
