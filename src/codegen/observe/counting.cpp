// Adds an event before each memory access. The lifter has split a vector access into scalars, and
// a GPU makes one request of them, so they are counted as one again.
#include "codegen/observe/events.h"

namespace heddle::codegen {
namespace {

constexpr unsigned kWidestRequestBytes = 16;

struct MemoryRequest {
  CallInst* first;
  Value* root;
  std::int64_t end;  // Of its bytes so far, from `root`.
  unsigned bytes;
};

std::pair<Value*, std::int64_t> splitOffset(Value* address) {
  using namespace PatternMatch;
  Value* root = nullptr;
  ConstantInt* offset = nullptr;
  if (!match(address, m_Add(m_Value(root), m_ConstantInt(offset)))) return {address, 0};
  return {root, offset->getSExtValue()};
}

}  // namespace

void addCountingEvents(Function& function) {
  SmallVector<MemoryRequest> requests;
  SmallVector<size_t> ofThisSite;
  for (Instruction& each : instructions(function)) {
    if (!Access::is(&each)) continue;
    auto& call = cast<CallInst>(each);
    if (!requests.empty() && requests.back().first->getDebugLoc() != call.getDebugLoc())
      ofThisSite.clear();
    const auto [root, offset] = splitOffset(Access::of(call).base);
    const unsigned bytes = accessedType(call)->getScalarSizeInBits() / 8;
    const auto* continued = find_if(ofThisSite, [&](size_t index) {
      const MemoryRequest& request = requests[index];
      return primitiveOf(request.first) == primitiveOf(&call) && request.root == root &&
             request.end == offset && request.bytes + bytes <= kWidestRequestBytes;
    });
    if (continued != ofThisSite.end()) {
      requests[*continued].end += bytes;
      requests[*continued].bytes += bytes;
    } else {
      ofThisSite.push_back(requests.size());
      requests.push_back({&call, root, offset + bytes, bytes});
    }
  }
  for (const MemoryRequest& request : requests) {
    const Access access = Access::of(*request.first);
    IRBuilder<> builder(request.first);
    createEvent(builder,
                {.kind = kindOfAccess(*request.first),
                 .space = access.space,
                 .bytes = std::uint8_t(request.bytes),
                 .flags = std::uint8_t(access.ordered ? EventHeader::Ordered : 0)},
                {.addresses = access.base});
  }
}

}  // namespace heddle::codegen
