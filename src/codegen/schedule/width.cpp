#include "codegen/schedule/schedules.h"

namespace heddle::codegen {

unsigned chooseWidth(const Job& job, const Flow& flow, std::uint32_t threads) {
  if (const char* w = getenv("W")) return atoi(w);
  (void)job; (void)flow; (void)threads;
  return 32;
}

}  // namespace heddle::codegen
