// Anything may change the word that a stream waits for, a kernel or the host included, so the wait
// polls. Like a host function it holds no core meanwhile.

#include "cpu/stream_values.h"

#include <atomic>
#include <chrono>
#include <thread>
#include <type_traits>

namespace heddle::cpu {
namespace {

template <class Word>
class WordOperation final : public Operation {
  using Action = device::ValueOperation::Action;

 public:
  WordOperation(const Context& context, const device::ValueOperation& operation)
      : context_(context),
        word_(*reinterpret_cast<Word*>(AddressSpace::get().resolve(operation.address))),
        value_(static_cast<Word>(operation.value)),
        action_(operation.action) {}

  [[nodiscard]] Kind kind() const override {
    return action_ == Action::Write ? Kind::Brief : Kind::HostCall;
  }

  unsigned begin(Worker& /*worker*/, unsigned /*workers*/) override {
    while (!context_.failed() && !attempt()) {
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
    return 0;
  }

 private:
  bool attempt() {
    switch (action_) {
      case Action::WaitUntilAtLeast: return std::make_signed_t<Word>(word_ - value_) >= 0;
      case Action::WaitUntilEqual: return word_ == value_;
      case Action::WaitUntilAnd: return (word_ & value_) != 0;
      case Action::WaitUntilNor: return ~(word_ | value_) != 0;
      case Action::Write: word_ = value_;
    }
    return true;
  }

  const Context& context_;
  std::atomic_ref<Word> word_;
  Word value_;
  Action action_;
};

}  // namespace

std::unique_ptr<Operation> createValueOperation(const Context& context,
                                                const device::ValueOperation& operation) {
  if (operation.wide) return std::make_unique<WordOperation<std::uint64_t>>(context, operation);
  return std::make_unique<WordOperation<std::uint32_t>>(context, operation);
}

}  // namespace heddle::cpu
