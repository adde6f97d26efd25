// Shows generated code to a debugger, through the JIT interface that gdb and lldb both read.
#pragma once

#include <memory>
#include <string>

namespace heddle::cpu {

bool isDebuggerAttached();

// `object` is ELF whose sections have their addresses filled in. It is known to the debugger for as
// long as the result lives.
std::shared_ptr<void> showToDebugger(std::string object);

}  // namespace heddle::cpu
