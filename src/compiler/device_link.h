// Links the relocatable device code of several objects into one container.
#pragma once

#include "compiler/task.h"

namespace heddle::compiler {

struct RelocatableModule {
  std::string file;  // For messages.
  std::string container;
  bool inArchive = false;
};

// Finds the modules in these objects and archives that no object among them has linked yet.
// Device code that Heddle can't run is an error.
llvm::Expected<std::vector<RelocatableModule>> findUnlinkedModules(const Strings& files);

// The report's output is a host object with the container. Run this in a task of its own.
void linkDeviceCode(const Options& options, const std::vector<RelocatableModule>& modules,
                    Report& report);

}  // namespace heddle::compiler
