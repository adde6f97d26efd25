// Blocks of a structured kernel are independent, so workers claim them in runs. The time that
// earlier launches took per block decides how long a run is, and whether the launch is worth
// sharing at all.
//
// Blocks of a general kernel or a cooperative launch may wait for one another. Programs rely on a
// GPU starting them in order and keeping thousands resident, so workers claim them one by one, and
// take on more when those that they have are stuck.

#include "cpu/launch.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <random>

#include "cpu/cooperative_block.h"
#include "cpu/general_block.h"
#include "cpu/grid.h"
#include "cpu/work_ranges.h"
#include "device/h100.h"

namespace heddle::cpu {
namespace {

using namespace std::chrono_literals;
using Nanoseconds = std::chrono::duration<double, std::nano>;

constexpr auto kRelaxed = std::memory_order_relaxed;

// What the two schedules share: the grid, and the record of how long it took.
class Launch : public Operation {
 public:
  explicit Launch(std::unique_ptr<Grid> grid) : grid_(std::move(grid)) {}

  void finish() final {
    constexpr Duration kShortLaunch = 100us;
    grid_->finish();
    Variant& variant = grid_->variant();
    const Duration time(ticks_.load(kRelaxed));
    variant.totalTime.store(variant.totalTime.load(kRelaxed) + time, kRelaxed);
    // Underestimating costs more than overestimating, so the estimate falls only by halves.
    const float perBlock = float(Nanoseconds(time).count() + 1) / float(grid_->blockCount());
    variant.nanosecondsPerBlock.store(
        std::max(perBlock, variant.nanosecondsPerBlock.load(kRelaxed) / 2), kRelaxed);
    const bool isShort = time < kShortLaunch && !grid_->usedTime();
    variant.shortLaunches.store(isShort ? variant.shortLaunches.load(kRelaxed) + 1 : 0, kRelaxed);
  }

 protected:
  [[nodiscard]] Grid& grid() const { return *grid_; }
  [[nodiscard]] bool failed() const { return grid_->context().failed(); }
  void addTime(Duration time) { ticks_.fetch_add(time.count(), kRelaxed); }

 private:
  std::unique_ptr<Grid> grid_;
  std::atomic<Duration::rep> ticks_ = 0;  // Summed over the workers.
};

class StructuredLaunch final : public Launch {
 public:
  using Launch::Launch;

  [[nodiscard]] Kind kind() const override {
    // A program may warm a kernel up with a trivial input, and then expect to work beside it.
    constexpr unsigned kLaunchesToTrust = 16;
    const bool brief = grid().variant().shortLaunches.load(kRelaxed) >= kLaunchesToTrust &&
                       blockTime() * grid().blockCount() < kHandOverTime;
    return brief ? Kind::Brief : Kind::Lengthy;
  }

  unsigned begin(Worker& worker, unsigned workers) override {
    if (failed()) return 0;
    const std::uint64_t blocks = grid().blockCount();
    const Nanoseconds expected = blockTime() * blocks;
    const bool small = expected > 0ns && expected < kHandOverTime + workers * kSeatingTime;
    const std::uint64_t done = small || blocks == 1 ? runAlone(worker) : 0;
    if (done == blocks || failed()) return 0;

    const auto seats = unsigned(std::min<std::uint64_t>(workers, blocks - done));
    ranges_.divide(done, blocks, seats,
                   grain((blocks - done) / seats, done == 0 && expected > 0ns));
    return seats;
  }

  void work(Worker& worker, unsigned seat) override {
    Block block;
    if (!grid().prepare(block, worker, 0)) return;
    const auto start = Clock::now();
    grid().run(block, worker, [&] {
      ranges_.claimAll(seat, [&](std::uint64_t begin, std::uint64_t end) {
        runBlocks(block, begin, end);
        return !failed();
      });
    });
    addTime(Clock::now() - start);
  }

 private:
  static constexpr Nanoseconds kHandOverTime = 5us;
  static constexpr Nanoseconds kSeatingTime = 250ns;

  [[nodiscard]] Nanoseconds blockTime() const {
    return Nanoseconds(grid().variant().nanosecondsPerBlock.load(kRelaxed));
  }

  // Runs long enough to hide their claims, and short enough that workers finish together.
  [[nodiscard]] WorkRanges::Grain grain(std::uint64_t blocksPerSeat, bool timeIsKnown) const {
    const std::uint64_t eighth = std::max<std::uint64_t>(blocksPerSeat / 8, 1);
    const auto blocksIn = [&](Nanoseconds time) {
      return std::uint64_t(std::clamp(time / blockTime(), 1.0, double(eighth)));
    };
    if (!timeIsKnown) return {1, std::max<std::uint64_t>(eighth / 8, 1)};
    return {blocksIn(2us), blocksIn(200us)};
  }

  // The work may depend on the data, so it starts with one block and keeps an eye on the clock.
  // Returns how many blocks it ran.
  std::uint64_t runAlone(Worker& worker) {
    constexpr Duration kPatience = 25us;
    Block block;
    if (!grid().prepare(block, worker, 0)) return 0;
    const std::uint64_t blocks = grid().blockCount();
    std::uint64_t done = 0;
    const auto start = Clock::now();
    Duration time{};
    grid().run(block, worker, [&] {
      while (done < blocks && time < kPatience) {
        const std::uint64_t end = std::clamp<std::uint64_t>(4 * done, 1, blocks);
        runBlocks(block, done, end);
        done = end;
        time = Clock::now() - start;
      }
    });
    addTime(time);
    return done;
  }

  void runBlocks(Block& block, std::uint64_t begin, std::uint64_t end) const {
    const auto entry = reinterpret_cast<codegen::StructuredEntry>(grid().code().entry);
    while (begin < end) {
      block.moveTo(begin);
      const std::uint32_t x = block.blockIdx[0];
      const auto count = std::uint32_t(
          block.observer ? 1 : std::min<std::uint64_t>(end - begin, block.gridDim[0] - x));
      grid().announce(block);
      entry(&block, x + count);
      if (block.observer) block.observer->end();
      begin += count;
    }
  }

  WorkRanges ranges_;
};

class GeneralLaunch final : public Launch {
 public:
  using Launch::Launch;

  [[nodiscard]] Kind kind() const override { return Kind::Lengthy; }

  unsigned begin(Worker& /*worker*/, unsigned workers) override {
    if (checked_) workers = 1;
    if (grid().isCooperative()) firstShare_ = (grid().blockCount() + workers - 1) / workers;
    return failed() ? 0 : unsigned(std::min<std::uint64_t>(workers, grid().blockCount()));
  }

  void work(Worker& worker, unsigned /*seat*/) override {
    // A block usually waits for one that another worker is about to finish.
    constexpr Duration kPatience = 50us;
    Residents residents;
    const auto start = Clock::now();
    auto lastChange = start;
    while (residents.running.size() < firstShare_ && startBlock(residents, worker)) {
    }
    while (!failed() && (!residents.running.empty() || startBlock(residents, worker))) {
      const bool progressed = advanceAll(residents, worker);
      const auto now = Clock::now();
      if (progressed) {
        lastChange = now;
      } else if (checked_ || now - lastChange > kPatience) {
        // Doubling keeps the total cost of polling linear when a barrier needs the whole grid.
        for (std::size_t more = residents.running.size(); more > 0; --more) {
          if (residentBlocks_ >= residentLimit() || !startBlock(residents, worker)) break;
        }
        sched_yield();
        lastChange = Clock::now();
      }
    }
    worker.shrink();
    addTime(Clock::now() - start);
  }

 private:
  struct Resident {
    Block block;
    std::unique_ptr<SuspendableBlock> runner;
  };

  struct Residents {
    std::deque<Resident> all;
    std::vector<Resident*> running;
    std::vector<Resident*> spare;
  };

  // No fewer than an H100 holds, whatever the kernel's registers and shared memory.
  [[nodiscard]] std::uint64_t residentLimit() const {
    return std::uint64_t(*device::h100::attribute(cudaDevAttrMultiProcessorCount)) *
           device::h100::countResidentBlocks({}, int(grid().blockThreads()), 0);
  }

  std::unique_ptr<SuspendableBlock> createRunner(Block& block, Worker& worker) const {
    const Code& code = grid().code();
    if (code.info.schedule == codegen::Schedule::Structured) {
      return std::make_unique<CooperativeBlock>(code.entry, block, worker);
    }
    return std::make_unique<GeneralBlock>(code.info, code.entry, block);
  }

  bool startBlock(Residents& residents, Worker& worker) {
    const std::uint64_t number = nextBlock_.fetch_add(1, kRelaxed);
    if (number >= grid().blockCount()) return false;
    if (residents.spare.empty()) {
      Resident& added = residents.all.emplace_back();
      if (!grid().prepare(added.block, worker, residents.all.size() - 1)) return false;
      added.runner = createRunner(added.block, worker);
      residents.spare.push_back(&added);
    }
    Resident* resident = residents.spare.back();
    residents.spare.pop_back();
    residents.running.push_back(resident);
    ++residentBlocks_;
    resident->block.moveTo(seed_ != 0 ? shuffled(number) : number);
    resident->runner->start(seed_ != 0 ? random_() : 0);
    grid().announce(resident->block);
    return true;
  }

  // Programs may rely on a GPU starting blocks in order, so only those that it would hold at once
  // change places. The launch has one worker, and so asks for the numbers in order.
  std::uint64_t shuffled(std::uint64_t number) {
    constexpr std::uint64_t kWindow = 128;
    if (number % kWindow == 0) {
      window_.resize(std::min(kWindow, grid().blockCount() - number));
      std::iota(window_.begin(), window_.end(), number);
      std::ranges::shuffle(window_, random_);
    }
    return window_[number % kWindow];
  }

  bool takeTurn(Resident& resident, Worker& worker) {
    device::BlockObserver* observer = resident.block.observer.get();
    if (observer != nullptr) observer->resume();
    bool over = false;
    const bool survived =
        grid().run(resident.block, worker, [&] { over = resident.runner->advance(); });
    if (observer == nullptr) return over;
    if (!observer->pause(over || !survived))
      grid().reportFault(resident.block, codegen::Fault::Deadlock);
    if (over) observer->end();
    return over;
  }

  // Gives each running block a turn, and returns whether any finished.
  bool advanceAll(Residents& residents, Worker& worker) {
    const std::size_t finished = std::erase_if(residents.running, [&](Resident* resident) {
      const bool over = !failed() && takeTurn(*resident, worker);
      if (over) residents.spare.push_back(resident);
      return over;
    });
    residentBlocks_ -= finished;
    return finished != 0;
  }

  // A checked launch runs the same way every time.
  const bool checked_ = device::isChecking();
  const std::uint64_t seed_ = checked_ ? device::observer()->scheduleSeed() : 0;
  std::minstd_rand random_{std::minstd_rand::result_type(seed_)};
  std::vector<std::uint64_t> window_;
  std::uint64_t firstShare_ = 0;  // Blocks that meet at barriers must be shared evenly.
  std::atomic<std::uint64_t> nextBlock_ = 0;
  std::atomic<std::uint64_t> residentBlocks_ = 0;
};

}  // namespace

device::Error createLaunch(const device::Launch& launch, std::unique_ptr<Operation>& operation) {
  auto grid = std::make_unique<Grid>(launch);
  const Code& code = grid->code();
  if (code.error != cudaSuccess) return code.error;
  if (launch.cooperative && !grid->isCooperative()) return cudaErrorMemoryAllocation;
  if (code.info.schedule == codegen::Schedule::Structured && !launch.cooperative) {
    operation = std::make_unique<StructuredLaunch>(std::move(grid));
  } else {
    operation = std::make_unique<GeneralLaunch>(std::move(grid));
  }
  return cudaSuccess;
}

}  // namespace heddle::cpu
