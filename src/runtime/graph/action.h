// What one node does, in a form that owns all it needs.
//
// A node that is added by hand has the same rules as the call that it stands for. So it is made by
// running that call while its work is diverted from the stream:
//
//   Action action = describe([&] { copyLinear(to, from, bytes, kind, kDiverted); });
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/graph/blocks.h"
#include "runtime/streams.h"
#include "runtime/transfers.h"

namespace heddle::runtime::graph {

// A copy of a launch's arguments.
class Arguments {
 public:
  Arguments() = default;
  explicit Arguments(const device::Launch& launch);

  // One for each parameter, valid until this is changed.
  void** pointers() const;

 private:
  std::vector<std::uint32_t> offsets_;
  mutable std::vector<std::byte> bytes_;
  mutable std::vector<void*> pointers_;
};

// The value that a conditional node tests, which kernels set through its address.
struct Condition {
  std::shared_ptr<Block> word;
  unsigned initialValue = 0;
  bool hasNode = false;
};

struct Action {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  Context* context = nullptr;  // Null if any device can do it.

  // Each type uses a few of the rest.
  std::optional<Work> work;
  Arguments arguments;
  std::optional<cudaMemcpy3DParms> request;  // A box as the program gave it.
  cudaEvent_t eventHandle = nullptr;
  std::shared_ptr<Event> event;
  std::shared_ptr<Block> block;
  std::shared_ptr<Condition> condition;
  cudaGraphConditionalNodeType choice = cudaGraphCondTypeIf;

  // Null unless the work has that form.
  template <class Form>
  [[nodiscard]] const Form* as() const {
    return work ? std::get_if<Form>(&*work) : nullptr;
  }
};

Action actionOf(Context& context, const Work& work);

// `call` must give one piece of work to the legacy stream.
Action describe(const std::function<void()>& call);
inline const Order kDiverted = {cudaStreamLegacy, Style::Asynchronous};
// Returns true, having taken the work, if the thread is within describe().
bool divert(Context& context, const Work& work);

Action kernelAction(const cudaKernelNodeParams& kernel, bool cooperative = false);
Action copyAction(const cudaMemcpy3DParms& copy);
Action fillAction(const cudaMemsetParams& fill);
Action hostAction(const cudaHostNodeParams& call);
Action eventAction(cudaGraphNodeType type, cudaEvent_t handle);
// Any of those five, or an empty one.
Action simpleAction(const cudaGraphNodeParams& parameters);

// The reverse. They fail if the action has another type.
cudaKernelNodeParams kernelOf(const Action& action);
cudaMemcpy3DParms copyOf(const Action& action);
cudaMemsetParams fillOf(const Action& action);
cudaHostNodeParams hostCallOf(const Action& action);

bool isCooperative(const Action& action);
// Gives a node new parameters, which leave its type and attributes as they are.
void replace(Action& action, Action replacement);

}  // namespace heddle::runtime::graph
