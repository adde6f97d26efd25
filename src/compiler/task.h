// Runs a part of a compilation in a child process.
//
// Processes rather than threads, because LLVM's tuning options are global and differ between host
// and device code. A fork also gives the child its own copy of a module at no cost.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <sys/types.h>

#include <string>

#include "compiler/options.h"

namespace heddle::compiler {

struct Report {
  bool failed = false;
  Strings diagnostics;  // Each is complete, with its notes, and ends in a newline.
  Strings userFiles;    // The source and the headers that it includes.
  Strings systemFiles;
  Strings absentFiles;  // Looked for in vain; if one appears, the result may change.
  Strings mends;        // Edits that may cure the errors; see mends.h.
  Strings outputs;

  void addError(const llvm::Twine& message);
  void addError(llvm::Error error);
  // Takes over everything but the outputs, leaving out what is here already.
  void merge(const Report& other);
};

class Task {
 public:
  // `description` completes "internal error while ...".
  Task(std::string description, llvm::function_ref<void(Report&)> work);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  ~Task();

  // Call this once at most. If the child crashed, the report says so.
  Report wait();

 private:
  std::string description_;
  pid_t child_ = -1;
  int pipe_ = -1;
};

}  // namespace heddle::compiler
