// NVIDIA's compiler does not keep the PTX's accesses one for one. These rules give an H100's counts
// for tests/profile/patterns.cu:
//
// - Shared accesses of 32 or 64 bits in one basic block are merged, where it can prove that they
//   fill an aligned 8 or 16 bytes. Three loads out of four are enough, but stores must be complete.
// - A load does not move past a shared store that may overlap it, nor a store past such a load,
//   and nothing moves past a barrier or a volatile access.
// - A load of four words of which at most two are used shrinks to those words.
#include "profile/code/requests.h"

#include <algorithm>
#include <bit>

#include "profile/code/addresses.h"

namespace heddle::profile {
namespace {

using ptx::Instruction;
using ptx::Modifier;
using ptx::Opcode;

constexpr std::uint32_t kWordBytes = 4;
constexpr std::uint32_t kWidestBytes = 16;

std::uint32_t bytesOf(const Instruction& access) {
  return ptx::bitsOf(access.types[0]) / 8 * access.vectorLength;
}

bool isOrdinary(const Instruction& instruction) {
  return (instruction.opcode == Opcode::Ld || instruction.opcode == Opcode::St) &&
         !instruction.has(Modifier::Volatile) && !instruction.has(Modifier::Relaxed) &&
         !instruction.has(Modifier::Acquire) && !instruction.has(Modifier::Release);
}

bool ordersSharedMemory(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Bar:
    case Opcode::Barrier:
    case Opcode::Call:
    case Opcode::Fence:
    case Opcode::Membar: return true;
    default:
      return addressOf(instruction) != nullptr &&
             (instruction.space == ptx::Space::Shared || instruction.space == ptx::Space::Generic);
  }
}

struct SharedAccess {
  std::uint32_t index = 0;
  KnownAddress address;
  std::uint32_t bytes = 0;

  [[nodiscard]] bool mayOverlap(const SharedAccess& other) const {
    return address.base != other.address.base ||
           (address.offset < other.address.offset + other.bytes &&
            other.address.offset < address.offset + bytes);
  }
};

// Accesses of one direction that may be reordered among themselves.
class Run {
 public:
  Run(Rewrites& rewrites, bool loads) : rewrites_(rewrites), loads_(loads) {}

  void add(const SharedAccess& access) {
    const auto blocks = [&](const SharedAccess& other) { return access.mayOverlap(other); };
    if (std::ranges::any_of(obstacles_, blocks)) finish();
    accesses_.push_back(access);
  }

  // Later accesses of this run would have to move past it.
  void addObstacle(const SharedAccess& access) {
    if (!accesses_.empty()) obstacles_.push_back(access);
  }

  void finish() {
    merge(kWidestBytes);
    merge(kWidestBytes / 2);
    accesses_.clear();
    obstacles_.clear();
  }

 private:
  void merge(std::uint32_t width) {
    std::map<std::pair<std::uint32_t, std::int64_t>, std::vector<SharedAccess>> groups;
    for (const SharedAccess& access : accesses_) {
      const KnownAddress& address = access.address;
      if (access.bytes < kWordBytes || access.bytes >= width || address.alignment < width ||
          rewrites_.contains(access.index)) {
        continue;
      }
      groups[{address.base, address.offset - address.remainder % width}].push_back(access);
    }
    for (const auto& [start, group] : groups) {
      unsigned words = 0;
      for (const SharedAccess& access : group) {
        words |= ((1U << access.bytes / kWordBytes) - 1)
                 << access.address.remainder % width / kWordBytes;
      }
      const unsigned spare = loads_ && width == kWidestBytes ? 1 : 0;
      if (std::popcount(words) + spare < width / kWordBytes) continue;
      for (const SharedAccess& access : group) rewrites_[access.index];
      const SharedAccess& first = group.front();
      rewrites_[first.index] = {{-std::int32_t(first.address.remainder % width), width}};
    }
  }

  Rewrites& rewrites_;
  bool loads_;
  std::vector<SharedAccess> accesses_;
  std::vector<SharedAccess> obstacles_;
};

void narrowLoads(const ptx::Function& function, Rewrites& rewrites) {
  std::vector<bool> used(function.registers.size());
  for (const Instruction& instruction : function.instructions) {
    for (const std::uint32_t index : registersOf(instruction).read) used[index] = true;
  }
  for (std::uint32_t i = 0; i < function.instructions.size(); ++i) {
    const Instruction& load = function.instructions[i];
    if (load.opcode != Opcode::Ld || !isOrdinary(load) || load.vectorLength != 4 ||
        bytesOf(load) != kWidestBytes) {
      continue;
    }
    std::vector<Piece> pieces;
    std::int32_t offset = 0;
    for (const ptx::Operand& element : load.operands[0].elements) {
      if (element.kind == ptx::Operand::Kind::Register && used[element.index]) {
        pieces.push_back({offset, kWordBytes});
      }
      offset += kWordBytes;
    }
    if (pieces.empty() || pieces.size() > 2) continue;
    if (pieces.size() == 2 && (pieces[0].offset ^ kWordBytes) == unsigned(pieces[1].offset)) {
      pieces = {{pieces[0].offset, 2 * kWordBytes}};
    }
    rewrites[i] = pieces;
  }
}

}  // namespace

Rewrites findRewrites(const ptx::Module& module, const ptx::Function& function,
                      const std::vector<BasicBlock>& blocks, const ptx::SharedLayout& shared) {
  const std::vector<KnownAddress> addresses = analyseAddresses(module, function, blocks, shared);
  Rewrites rewrites;
  narrowLoads(function, rewrites);
  Run loads(rewrites, true);
  Run stores(rewrites, false);
  for (const BasicBlock& block : blocks) {
    for (std::uint32_t i = block.begin; i < block.end; ++i) {
      const Instruction& instruction = function.instructions[i];
      if (instruction.space == ptx::Space::Shared && isOrdinary(instruction) &&
          !instruction.guard) {
        const SharedAccess access{i, addresses[i], bytesOf(instruction)};
        const bool isLoad = instruction.opcode == Opcode::Ld;
        (isLoad ? loads : stores).add(access);
        (isLoad ? stores : loads).addObstacle(access);
      } else if (ordersSharedMemory(instruction)) {
        loads.finish();
        stores.finish();
      }
    }
    loads.finish();
    stores.finish();
  }
  return rewrites;
}

}  // namespace heddle::profile
