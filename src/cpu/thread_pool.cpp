#include "cpu/thread_pool.h"

#include <pthread.h>

#include <algorithm>
#include <climits>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "cpu/guard.h"
#include "device/device.h"

namespace heddle::cpu {
namespace {

// As many as an H100 runs kernels at once.
constexpr unsigned kExtraThreads = 128;

// A new thread that finds work summons more, so they multiply without one thread starting them all.
constexpr unsigned kStartsAtOnce = 2;

}  // namespace

void ThreadPool::unlock() {
  const PutOff calls = std::exchange(putOff_, {});
  lock_.unlock();
  if (calls.wakes != 0) summons_.wake(int(calls.wakes));
  if (calls.progress) progress_.wake(INT_MAX);
  for (unsigned i = 0; i < calls.starts; ++i) startThread();
}

void ThreadPool::summon(unsigned count) {
  const unsigned coming = starting_ + spinning_ + waking_;
  if (count <= coming) return;
  const unsigned wakes = std::min(count - coming, sleeping_);
  const unsigned starts =
      std::min({count - coming - wakes, kStartsAtOnce, workers_ + kExtraThreads - threads_});
  if (wakes != 0) summons_.ring();
  sleeping_ -= wakes;
  waking_ += wakes;
  putOff_.wakes += wakes;
  threads_ += starts;
  starting_ += starts;
  putOff_.starts += starts;
}

void ThreadPool::sleepUntilProgress() { sleepOn(progress_); }

void ThreadPool::reportProgress() {
  progress_.ring();
  putOff_.progress = true;
}

void ThreadPool::sleepOn(Bell& bell) {
  const std::uint32_t seen = bell.rings();
  unlock();
  bell.sleep(seen);
  lock();
}

void ThreadPool::startThread() {
  try {
    std::thread([this] { runThread(); }).detach();
  } catch (const std::system_error& error) {
    // The threads that exist will get to the work, as will a host thread that waits for it.
    static std::once_flag once;
    std::call_once(once, device::report,
                   std::string("cannot start a worker thread: ") + error.what());
    const std::lock_guard lock(lock_);
    --threads_;
    --starting_;
  }
}

void ThreadPool::runThread() {
  blockProcessSignals();
  pthread_setname_np(pthread_self(), "heddle-worker");
  Worker worker;
  lock();
  --starting_;
  while (true) {
    while (serve_(worker)) {
    }
    // An idle device leaves a core to the program, which is running.
    const auto deadline = spinDeadline();
    bool served = false;
    bool mayGoOn = true;
    while (!served && mayGoOn && hasCoreToSpare(busy_ + watching_ == 0 ? 1 : 0)) {
      mayGoOn = spin(spinning_, [] { return false; }, deadline) && Clock::now() < deadline;
      served = serve_(worker);
    }
    if (served) continue;
    ++sleeping_;
    do {
      sleepOn(summons_);
    } while (waking_ == 0);
    --waking_;
  }
}

}  // namespace heddle::cpu
