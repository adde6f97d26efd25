// The table in which the compiler tells the host which kernels launch or are launched. It is part
// of the stored format of device/launch_queue.h, kept apart because the compiler uses no CUDA
// header.
#pragma once

namespace heddle::device::children {

// A variable of the module, with a line for each such kernel: its Role, and its name. In device
// code, a kernel's address is the number of its line, from 1.
inline constexpr const char* kTableName = "__heddle_kernels_v1";

enum class Role : char {
  Leaf = 'l',
  Parent = 'p',         // It takes a Queue.
  WaitingParent = 'w',  // It also calls cudaDeviceSynchronize.
};

}  // namespace heddle::device::children
