// Sees the host touch pinned or managed memory that unfinished work uses.
//
// The pages are protected from when the work has run until the host waits for it. A fault is then
// compared with the byte's own records, and the page is opened again.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "check/objects.h"
#include "check/timeline.h"

namespace heddle::check {

class HostGuard {
 public:
  enum Access : std::uint8_t { ReadWrite, ReadOnly, None };

  // Called before each access to a page of a host-visible object.
  void touch(const std::shared_ptr<Operation>& operation, Object& object, Page& page, bool writes) {
    if ((writes ? page.lastWriter : page.lastReader) != operation->number)
      noteFirstTouch(operation, object, page, writes);
  }

  void protectAfter(const Operation& operation);
  void liftAwaited();
  void forget(Object& object);
  static void allow(Object& object, std::size_t first, std::size_t count, Access access);

 private:
  struct Use {
    std::shared_ptr<Operation> operation;
    Object* object;
    std::size_t first;
    std::size_t count;
    bool writes;
  };

  void noteFirstTouch(const std::shared_ptr<Operation>& operation, Object& object, Page& page,
                      bool writes);
  static void protect(const Use& use);

  std::vector<Use> running_;
  std::vector<Use> protected_;
};

}  // namespace heddle::check
