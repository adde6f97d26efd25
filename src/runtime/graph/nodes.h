// The nodes that need more than an Action: those with bodies, and those that allocate and free.
// Everything here needs the graph lock.
#pragma once

#include "runtime/graph/graph.h"

namespace heddle::runtime::graph {

Node& addChild(Graph& graph, const Edges& dependencies, const cudaChildGraphNodeParams& child);
// These two fill in the parameters' results.
Node& addAllocation(Graph& graph, const Edges& dependencies, cudaMemAllocNodeParams& allocation);
Node& addConditional(Graph& graph, const Edges& dependencies, cudaConditionalNodeParams& choice);
Node& addFree(Graph& graph, const Edges& dependencies, const void* pointer);
// Any type.
Node& addNode(Graph& graph, const Edges& dependencies, cudaGraphNodeParams& parameters);
void setParameters(Node& node, const cudaGraphNodeParams& parameters);

cudaMemAllocNodeParams allocationOn(const Context& context, std::size_t bytes);
cudaGraphConditionalHandle createCondition(Graph& graph, unsigned defaultValue, unsigned flags);

cudaLaunchAttributeValue kernelAttribute(const Node& node, cudaLaunchAttributeID name);
void setKernelAttribute(Node& node, cudaLaunchAttributeID name,
                        const cudaLaunchAttributeValue& value);
void copyKernelAttributes(Node& to, const Node& from);

}  // namespace heddle::runtime::graph
