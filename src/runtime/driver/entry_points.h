// Finds a function of the driver API by name.
#pragma once

namespace heddle::runtime {

// The form that the function had in that version of CUDA, or null if Heddle lacks it.
void* findEntryPoint(const char* name, int version, bool perThreadStream);

}  // namespace heddle::runtime
