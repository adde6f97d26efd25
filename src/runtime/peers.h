// Which devices' memory a kernel may use.
#pragma once

#include <vector>

#include "runtime/context.h"

namespace heddle::runtime {

int peerAttribute(cudaDeviceP2PAttr attribute, Context& context, Context& peer);
bool canAccessPeer(Context& context, Context& peer);

// Whether kernels on `context` may use `peer`'s plain allocations.
void setPeerAccess(Context& context, Context& peer, bool enabled);
// For a pool, whose own list then says which devices may use it.
void connectPeer(Context& context, Context& peer);
void forgetPeers(const Context& context);

// The allocations among a launch's arguments that its device has no access to.
std::vector<device::ForeignMemory> findForeignMemory(const Context& context,
                                                     const device::Launch& launch);

}  // namespace heddle::runtime
