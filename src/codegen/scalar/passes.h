// Transformations of the IR for one thread, in the order in which compile() runs them.
#pragma once

#include "codegen/analysis/divergence.h"
#include "codegen/lift/lift.h"
#include "codegen/machine.h"
#include "codegen/settings.h"

namespace heddle::codegen {

// Simplifies every function, and inlines all calls but those that recurse or would grow the code
// beyond reason. Returns the functions that remain, callees first and the kernel last.
SmallVector<Function*> inlineCalls(Function& kernel, const Machine& machine,
                                   const Settings& settings);

void simplify(Function& function, const Machine& machine);

// Fully unrolls short loops, so that lane numbers and local indices in them become constants.
void unrollSmallLoops(Function& function, const Machine& machine);

// How a block's threads are numbered. A row whose length suits no vector is padded with threads
// that exit at once.
struct ThreadLayout {
  ShapeClass shapeClass = ShapeClass::Any;
  unsigned laneAxis = 0;  // The axis that changes fastest. It trades places with x.
  std::array<std::uint32_t, 3> blockDim{};
  std::uint32_t rowThreads = 0;

  ThreadLayout() = default;
  // `paddingAllowed` is a fraction of the threads.
  ThreadLayout(const Request& request, unsigned laneAxis, double paddingAllowed);
  [[nodiscard]] bool isPadded() const { return rowThreads != blockDim[0]; }
  // With the padding. 0 if the shape is not known.
  [[nodiscard]] std::uint32_t threads() const { return rowThreads * blockDim[1] * blockDim[2]; }
};

void lowerThreadIndices(Function& function, const ThreadLayout& layout);
void exitPaddingThreads(Function& kernel, const ThreadLayout& layout);

// LLVM writes `t / 16 * 8` as `(t >> 1) & ~7`, whose first step is not affine. This makes it
// `(t & ~15) >> 1`.
void maskBeforeShifting(Function& function);

// Leaves structures only as the results of calls and the operands of returns.
void scalarizeStructures(Function& function);

// Gives the function one empty block that returns, no switches, loops in LLVM's simple form, and a
// block boundary after each barrier. Values leave loops through phis (LCSSA).
void normalizeFlow(Function& function, const Machine& machine);

// Single-precision NaNs that arithmetic makes get a GPU's bits wherever bits can be seen.
void canonicalizeNans(Function& function);

// Turns each RequireAligned into the cheapest check that will do, often none.
void checkAlignment(Function& function, bool alignedPointers);

// Makes one function of many: a call becomes a jump, and a return a choice among the call sites.
// Returns whether there is recursion, and so a stack.
bool flattenCalls(ArrayRef<Function*> functions, const LiftedKernel& kernel);

// Gives the result of flattenCalls() one return and no switches, and keeps its blocks in order.
void lowerFlattenedFlow(Function& kernel, const Machine& machine);

// Puts the blocks in Flow's order.
void orderBlocks(Function& function);

// Replaces every value that is used outside its block by a variable in an alloca.
void demoteToVariables(Function& function);

// For the general schedule: gives each collective a block of its own, after a Post.
void isolateCollectives(Function& function);

// Adds quicker versions of code for the groups in which clamps and divisions leave indices affine.
void speculateRows(Function& kernel, const Machine& machine);

struct LocalLayout {
  unsigned width = 0;
  bool allThreadsLive = false;   // Otherwise one group's memory serves each group in turn.
  std::uint32_t frameBytes = 0;  // 0 if only the BlockContext knows.
  bool mayInterleave = false;
};

// Turns a thread's local addresses into offsets in the block's local memory.
void placeLocals(Function& function, const LocalLayout& layout);

// Rewrites `p = start; p += step` as `start + n`, where n is the same for all threads.
void splitInductions(const Flow& flow, const Divergence& group, const Divergence& block);

// Takes each address apart into the base, index, scale and offset of an Access.
void splitAddresses(Function& function, const Divergence& shapes);

// Makes an access at `t ^ s`, for a uniform s, contiguous in each `chunkLanes` lanes and swizzled.
void findSwizzles(Function& function, const Divergence& shapes, unsigned chunkLanes);

// Joins accesses to neighbouring scalars, such as the fields of a structure.
void mergeAccesses(Function& function, const Divergence& shapes, unsigned spanLog2);

// Asks early for the global memory that later trips of a loop, or later blocks, will use. A tiled
// block has more than one row of threads.
void addPrefetches(const Flow& flow, const Divergence& shapes, bool isTiled);

// Adds a barrier wherever the paths from different barriers meet, so that each block that leads to
// a barrier follows only one.
void cutAtMerges(const Flow& flow, const Divergence& block);

}  // namespace heddle::codegen
