// Device code that a program loads by itself. A module belongs to one context, and a library serves
// all. Each is a Program whose kernels and variables are registered as they are asked for, under
// made-up stand-ins. So a CUfunction or a CUkernel is a stub, and goes wherever a stub does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/context_stack.h"

namespace heddle::runtime {

// A CUmodule or a CUlibrary. A library is its own module in every context.
using ModuleHandle = void*;

// These take what runtime/images.h gives.
ModuleHandle loadModule(std::string image);
ModuleHandle loadLibrary(std::string image);
void unloadModule(ModuleHandle handle);
void unloadLibrary(ModuleHandle handle);
void requireLibrary(ModuleHandle handle);

void* kernelIn(ModuleHandle handle, const char* name);
std::vector<std::string> kernelNamesIn(ModuleHandle handle);
// On the current device. Either result may be null, but not both.
void locateVariableIn(ModuleHandle handle, const char* name, bool onlyManaged, void** address,
                      std::size_t* bytes);

// Fails for a kernel that was compiled into the program.
ModuleHandle moduleOfKernel(const void* stub);
// Fails if the kernel is of a module in another context than the current one.
void requireKernelInContext(const void* stub);

// The modules of one context, or of all. The device is idle.
void unloadModules(Context& context, std::optional<Owner> owner = {});

}  // namespace heddle::runtime
