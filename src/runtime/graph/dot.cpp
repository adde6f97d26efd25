// Prints a graph for Graphviz. A node's bodies are clusters, which dashed edges lead to.

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <string>

#include "runtime/graph/graph.h"
#include "runtime/programs.h"

namespace heddle::runtime::graph {
namespace {

struct NodeStyle {
  const char* title;
  unsigned detailFlag;
};

NodeStyle styleOf(cudaGraphNodeType type) {
  constexpr unsigned kVerbose = cudaGraphDebugDotFlagsVerbose;
  switch (type) {
    case cudaGraphNodeTypeKernel: return {"KERNEL", cudaGraphDebugDotFlagsKernelNodeParams};
    case cudaGraphNodeTypeMemcpy: return {"MEMCPY", cudaGraphDebugDotFlagsMemcpyNodeParams};
    case cudaGraphNodeTypeMemset: return {"MEMSET", cudaGraphDebugDotFlagsMemsetNodeParams};
    case cudaGraphNodeTypeHost: return {"HOST", cudaGraphDebugDotFlagsHostNodeParams};
    case cudaGraphNodeTypeGraph: return {"GRAPH", kVerbose};
    case cudaGraphNodeTypeWaitEvent: return {"EVENT_WAIT", cudaGraphDebugDotFlagsEventNodeParams};
    case cudaGraphNodeTypeEventRecord:
      return {"EVENT_RECORD", cudaGraphDebugDotFlagsEventNodeParams};
    case cudaGraphNodeTypeMemAlloc: return {"MEM_ALLOC", kVerbose};
    case cudaGraphNodeTypeMemFree: return {"MEM_FREE", kVerbose};
    case cudaGraphNodeTypeConditional:
      return {"CONDITIONAL", cudaGraphDebugDotFlagsConditionalNodeParams};
    default: return {"EMPTY", kVerbose};
  }
}

std::string textOf(const device::Dim3& sizes) {
  return fmt::format("({}, {}, {})", sizes[0], sizes[1], sizes[2]);
}

std::string textOf(const device::Extent& extent) {
  return fmt::format("{} bytes x {} x {}", extent.rowBytes, extent.rows, extent.slices);
}

std::string detailsOf(const Action& action) {
  if (const auto* kernel = action.as<KernelWork>()) {
    return fmt::format("\n<<<{}, {}, {}>>>", textOf(kernel->launch.grid),
                       textOf(kernel->launch.block), kernel->launch.dynamicSharedBytes);
  }
  if (const auto* copy = action.as<device::Copy>()) {
    return fmt::format("\n{} from {:#x} to {:#x}", textOf(copy->extent), copy->from.address,
                       copy->to.address);
  }
  if (const auto* fill = action.as<device::Fill>())
    return fmt::format("\n{} of {:#x} at {:#x}", textOf(fill->extent), fill->value,
                       fill->to.address);
  if (const auto* call = action.as<HostWork>())
    return fmt::format("\n{}({})", reinterpret_cast<void*>(call->function), call->userData);
  if (action.event) return fmt::format("\nevent {}", fmt::ptr(action.eventHandle));
  if (action.block)
    return fmt::format("\n{} bytes at {:#x}", action.block->bytes, action.block->address);
  if (action.condition) return std::array{"\nif", "\nwhile", "\nswitch"}.at(action.choice);
  return "";
}

std::string labelOf(const Node& node, unsigned flags) {
  const auto wants = [&](unsigned flag) {
    return (flags & (flag | cudaGraphDebugDotFlagsVerbose)) != 0;
  };
  const NodeStyle style = styleOf(node.action.type);
  std::string label = style.title;
  if (const auto* kernel = node.action.as<KernelWork>())
    label += "\n" + device::sourceName(findKernel(*node.action.context, kernel->function).name);
  if (wants(style.detailFlag)) label += detailsOf(node.action);
  if (wants(cudaGraphDebugDotFlagsHandles))
    label += fmt::format("\nnode {}", fmt::ptr(node.handle));
  return label;
}

// Graphviz escapes quotes, backslashes and line ends as C++ does, which is fmt's {:?}.
void write(std::ostream& out, const Graph& graph, unsigned flags) {
  const auto nameOf = [](const Node& node) { return fmt::format("n{}", fmt::ptr(node.handle)); };
  out << fmt::format("subgraph cluster_{} {{\n", fmt::ptr(graph.handle));
  for (const auto& node : graph.nodes) {
    out << fmt::format("{} [shape=box, label={:?}];\n", nameOf(*node), labelOf(*node, flags));
    for (const auto& body : node->bodies) write(out, *body, flags);
  }
  out << "}\n";
  for (const auto& node : graph.nodes) {
    for (const Edge& edge : node->dependencies)
      out << fmt::format("{} -> {};\n", nameOf(*edge.node), nameOf(*node));
    if (graph.parent != nullptr && node->dependencies.empty())
      out << fmt::format("{} -> {} [style=dashed];\n", nameOf(*graph.parent), nameOf(*node));
  }
}

}  // namespace

void writeDot(const Graph& graph, const char* path, unsigned flags) {
  require(path != nullptr);
  std::ofstream out(path);
  out << "digraph dot {\n";
  write(out, graph, flags);
  out << "}\n" << std::flush;
  require(out.good(), cudaErrorOperatingSystem);
}

}  // namespace heddle::runtime::graph
