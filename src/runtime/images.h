// The forms of device code that a program can load by itself, turned into Heddle's container.
#pragma once

#include <string>
#include <string_view>

#include "ptx/container.h"

namespace heddle::runtime {

// These take PTX text, a container, or a cubin or fatbinary of NVIDIA's. The first two sections of
// the resulting container hold whatever the device is to load.
std::string imageOf(std::string_view bytes);
// Finds the length from the bytes themselves.
std::string imageAt(const void* start);

std::string readFile(const char* path);

// `image` came from one of the above.
ptx::Container sectionsOf(const std::string& image);
bool isMachineCode(std::string_view bytes);

}  // namespace heddle::runtime
