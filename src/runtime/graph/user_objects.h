// A user object is a program's resource with a destructor, which runs when neither the program, nor
// a graph, nor a launch in flight has a reference to it.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <map>
#include <memory>

namespace heddle::runtime::graph {

class UserObject;

// The references that one holder has. The graph lock guards it.
class References {
 public:
  static References& ofProgram();

  void retain(cudaUserObject_t handle, unsigned count);
  void release(cudaUserObject_t handle, unsigned count);
  // Takes references from the program.
  void adopt(cudaUserObject_t handle, unsigned count);
  void merge(const References& others);
  [[nodiscard]] bool empty() const { return held_.empty(); }

 private:
  struct Held {
    std::shared_ptr<UserObject> object;
    std::uint64_t count = 0;
  };

  std::map<cudaUserObject_t, Held> held_;
};

cudaUserObject_t createUserObject(void* pointer, cudaHostFn_t destroy, unsigned count);

}  // namespace heddle::runtime::graph
