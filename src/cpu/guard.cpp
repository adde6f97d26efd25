#include "cpu/guard.h"

#include <unistd.h>

#include <array>
#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <mutex>
#include <string_view>
#include <tuple>

#include "cpu/address_space.h"
#include "device/observer.h"

// Calls function(argument) on another stack, in a frame that debuggers can walk through.
extern "C" void heddleCallOnStack(void* argument, void (*function)(void*), void* stackTop);
asm(R"(
  .pushsection .text
  .p2align 4
  .globl heddleCallOnStack
  .hidden heddleCallOnStack
  .type heddleCallOnStack, %function
heddleCallOnStack:
  .cfi_startproc)"
#if defined(__x86_64__)
    R"(
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  movq %rdx, %rsp
  callq *%rsi
  leave
  .cfi_def_cfa %rsp, 8)"
#else
    R"(
  stp x29, x30, [sp, -16]!
  mov x29, sp
  .cfi_def_cfa x29, 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov sp, x2
  blr x1
  mov sp, x29
  ldp x29, x30, [sp], 16
  .cfi_def_cfa sp, 0)"
#endif
    R"(
  ret
  .cfi_endproc
  .size heddleCallOnStack, . - heddleCallOnStack
  .popsection)");

namespace heddle::cpu {
namespace {

constexpr std::array kFaultSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};

// AArch64 ignores an address's top byte, and leaves it out of its reports.
constexpr std::uint64_t kAddressMask = (std::uint64_t{1} << 56) - 1;

struct GuardedCall {
  void (*function)(void*);
  void* argument;
  sigjmp_buf exit;
  std::optional<Crash> crash;
};

// The other models may allocate on a thread's first access, which a signal handler must not.
[[gnu::tls_model("initial-exec")]] thread_local GuardedCall* currentCall = nullptr;

std::array<struct sigaction, NSIG> earlierActions;

[[noreturn]] void leave(Crash crash) {
  currentCall->crash = crash;
  siglongjmp(currentCall->exit, 1);
}

void explainHostAccess(std::uint64_t address) {
  const auto zone = AddressSpace::get().zoneOf(address);
  if (!zone) return;
  const std::string_view message =
      zone == Zone::HostVisible
          ? "heddle: host code used pinned or managed memory that was freed, or ran past its end. "
            "`heddle check` shows the line\n"
          : "heddle: host code used a device pointer. Only kernels can read or write memory from "
            "cudaMalloc: copy it to the host with cudaMemcpy, or use cudaMallocManaged. "
            "`heddle check` shows the line\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
}

void passOn(int signal, siginfo_t* info, void* context) {
  const struct sigaction earlier = earlierActions[signal];
  if (earlier.sa_handler == SIG_IGN && info->si_code <= 0) return;
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);
    // A faulting instruction raises its signal again, which shows a debugger the right place.
    if (info->si_code <= 0 || signal == SIGTRAP) std::raise(signal);
    return;
  }
  if ((earlier.sa_flags & SA_RESETHAND) != 0) earlierActions[signal] = {};
  sigset_t blocked = earlier.sa_mask;
  if ((earlier.sa_flags & SA_NODEFER) == 0) sigaddset(&blocked, signal);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
}

void handleSignal(int signal, siginfo_t* info, void* context) {
  const bool fromProcessor = info->si_code > 0;
  const bool hasAddress = (signal == SIGSEGV || signal == SIGBUS) && info->si_code != SI_KERNEL;
  const auto address = reinterpret_cast<std::uint64_t>(info->si_addr);
  if (fromProcessor && currentCall != nullptr) {
    Crash crash{.signal = signal};
    if (hasAddress) crash.address = (address - AddressSpace::get().hostOffset()) & kAddressMask;
    leave(crash);
  }
  if (fromProcessor && hasAddress) {
    device::Observer* observer = device::observer();
    if (observer != nullptr && observer->hostFaulted(address)) return;
    if (!device::isChecking()) explainHostAccess(address);
  }
  passOn(signal, info, context);
}

// Makes the processor take denormal operands and results for zero, and sets the other modes to
// their defaults.
void flushDenormals() {
#if defined(__x86_64__)
  __builtin_ia32_ldmxcsr(0x9fc0);
#else
  asm volatile("msr fpcr, %0" : : "r"(std::uint64_t{1} << 24));
#endif
}

void enter(void* argument) {
  auto* call = static_cast<GuardedCall*>(argument);
  // Saving the signal mask would take a system call. With SA_NODEFER it never changes.
  if (sigsetjmp(call->exit, 0) == 0) {
    currentCall = call;
    call->function(call->argument);
  }
  currentCall = nullptr;
}

}  // namespace

void installFaultHandlers() {
  static std::once_flag once;
  std::call_once(once, [] {
    AddressSpace::get();
    struct sigaction action{};
    action.sa_sigaction = handleSignal;
    action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
    for (const int signal : kFaultSignals) sigaction(signal, &action, &earlierActions[signal]);
  });
}

std::optional<Crash> runGuarded(Environment environment, void (*function)(void*), void* argument) {
  GuardedCall call;
  call.function = function;
  call.argument = argument;
  femode_t modes;
  fegetmode(&modes);
  fesetmode(FE_DFL_MODE);
  if (environment.flushDenormals) flushDenormals();
  heddleCallOnStack(&call, enter, environment.stackTop);
  fesetmode(&modes);
  return call.crash;
}

void abandonGuarded() { leave({}); }

void blockProcessSignals() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int signal : kFaultSignals) sigdelset(&signals, signal);
  sigdelset(&signals, SIGPROF);
  pthread_sigmask(SIG_SETMASK, &signals, nullptr);
}

}  // namespace heddle::cpu
