// Arithmetic sends no events. Each basic block is priced here, and multiplied later by the number
// of times that it ran.
//
// Besides its instructions, a block costs the time that a warp would need for it alone: the longest
// chain of dependent instructions, and a wait for each round of loads. A compiler starts all the
// loads that it can at once, so
//
//     c[i] = a[i] + b[i]      is one wait, and
//     c[i] = a[index[i]]      is two.
#include "profile/code/kernel_code.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "device/device.h"
#include "profile/code/costs.h"
#include "profile/code/registers.h"

namespace heddle::profile {
namespace {

using ptx::Instruction;

constexpr double kNominalWaitCycles = 300;
constexpr double kCyclesPerSlot = 1.5;  // Most units take a warp in two halves.

class Charges {
 public:
  void add(std::uint32_t line, Counter counter, double amount, bool forEachLane = false) {
    if (amount != 0) amounts_[{line, counter, forEachLane}] += amount;
  }

  [[nodiscard]] std::vector<Charge> list() const {
    std::vector<Charge> charges;
    charges.reserve(amounts_.size());
    for (const auto& [key, amount] : amounts_) {
      charges.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), amount});
    }
    return charges;
  }

 private:
  std::map<std::tuple<std::uint32_t, Counter, bool>, double> amounts_;
};

// When a value is ready, from the start of its basic block.
struct Time {
  double cycles = 0;
  unsigned waits = 0;

  void notBefore(Time other) {
    cycles = std::max(cycles, other.cycles);
    waits = std::max(waits, other.waits);
  }
};

// Follows a function's blocks in the order of its text.
class Schedule {
 public:
  // Returns how much later the block now ends.
  Time add(const Instruction& instruction, const Cost& cost) {
    const Registers registers = registersOf(instruction);
    const bool isBarrier = isBlockBarrier(instruction);
    Time time = isBarrier ? end_ : barrier_;
    for (const std::uint32_t index : registers.read) time.notBefore(ready_[index]);
    const bool loads = waitsForMemory(instruction) && !registers.written.empty();
    // A load can't pass a store, unless it is known to read other memory.
    if (loads && !instruction.has(ptx::Modifier::Nc)) time.notBefore(stores_);
    if (waitsForMemory(instruction) && !loads) stores_.notBefore(time);

    const Time before = end_;
    time.cycles += cost.latency;
    slots_ += cost.slots;
    if (cost.slots > 0) end_.notBefore(time);
    end_.notBefore({.cycles = slots_ * kCyclesPerSlot});
    if (isBarrier) barrier_ = time;
    time.waits += unsigned(loads);
    for (const std::uint32_t index : registers.written) ready_[index] = time;
    return {end_.cycles - before.cycles, end_.waits - before.waits};
  }

  // Loads that nothing has used yet are waited for in a later block.
  void endBlock() {
    std::erase_if(ready_, [&](const auto& entry) { return entry.second.waits <= end_.waits; });
    for (auto& [index, time] : ready_) time = {.waits = 1};
    end_ = barrier_ = stores_ = {};
    slots_ = 0;
  }

 private:
  std::map<std::uint32_t, Time> ready_;
  Time end_;
  Time barrier_;
  Time stores_;
  double slots_ = 0;
};

class Reader {
 public:
  Reader(const ptx::Module& module, const ptx::KernelResources& resources)
      : module_(module), resources_(resources) {}

  KernelCode read() && {
    code_.name = device::sourceName(resources_.functions.front()->name);
    code_.registers = estimateRegisters(resources_);
    for (const ptx::Function* function : resources_.functions) readFunction(*function);
    return std::move(code_);
  }

 private:
  std::uint32_t numberOf(ptx::SourceLocation source) {
    const auto [found, isNew] =
        lineNumbers_.emplace(std::pair(source.file, source.line), code_.lines.size());
    if (isNew) {
      const bool named = source.line != 0 && source.file < module_.files.size();
      code_.lines.push_back({named ? module_.files[source.file] : "", source.line});
    }
    return found->second;
  }

  void readFunction(const ptx::Function& function) {
    const std::size_t first = code_.sites.size();
    // What the compiler made from several lines has none. It goes with the next that has one.
    std::vector<ptx::SourceLocation> sources(function.instructions.size() + 1);
    for (std::size_t i = function.instructions.size(); i-- > 0;) {
      const ptx::SourceLocation source = function.instructions[i].source;
      sources[i] = source.line != 0 ? source : sources[i + 1];
    }
    for (std::size_t i = 0; i < function.instructions.size(); ++i) {
      if (sources[i].line == 0 && i > 0) sources[i] = sources[i - 1];
      const auto& types = function.instructions[i].types;
      code_.sites.push_back({.line = numberOf(sources[i]),
                             .addsFloats = !types.empty() && (ptx::isFloat(types[0]) ||
                                                              ptx::isSmallFloat(types[0]))});
    }
    const std::vector<BasicBlock> blocks = findBasicBlocks(function);
    for (auto& [index, pieces] : findRewrites(module_, function, blocks, resources_.shared)) {
      code_.sites[first + index].pieces = std::move(pieces);
    }
    Schedule schedule;
    for (const BasicBlock& block : blocks) price(function, block, &code_.sites[first], schedule);
  }

  static void price(const ptx::Function& function, const BasicBlock& block, SiteCode* sites,
                    Schedule& schedule) {
    Charges charges;
    double nominalCycles = 0;
    for (std::uint32_t i = block.begin; i < block.end; ++i) {
      const Instruction& instruction = function.instructions[i];
      const std::uint32_t line = sites[i].line;
      Cost cost = costOf(instruction);
      if (sites[i].pieces) cost.slots = double(sites[i].pieces->size());
      const Time delay = schedule.add(instruction, cost);
      nominalCycles += delay.cycles + delay.waits * kNominalWaitCycles;
      charges.add(line, Instructions, 1);
      charges.add(line, ActiveLanes, 1, /*forEachLane=*/true);
      charges.add(line, cost.precision, cost.flops, /*forEachLane=*/true);
      charges.add(line, Barriers, double(isBlockBarrier(instruction)));
      charges.add(line, TextureRequests, double(readsTexture(instruction)));
      charges.add(line, IssueSlots, cost.slots);
      charges.add(line, IntegerSlots, cost.integerSlots);
      charges.add(line, SingleSlots, cost.singleSlots);
      charges.add(line, DoubleSlots, cost.doubleSlots);
      charges.add(line, SpecialSlots, cost.specialSlots);
      charges.add(line, L1OtherCycles, cost.l1Cycles);
      charges.add(line, ChainCycles, delay.cycles);
      charges.add(line, MemoryWaits, delay.waits);
    }
    schedule.endBlock();
    sites[block.begin].charges = charges.list();
    sites[block.begin].nominalCycles = std::uint32_t(nominalCycles);
  }

  const ptx::Module& module_;
  const ptx::KernelResources& resources_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> lineNumbers_;
  KernelCode code_;
};

}  // namespace

KernelCode readKernel(const ptx::Module& module, const ptx::KernelResources& resources) {
  return Reader(module, resources).read();
}

}  // namespace heddle::profile
