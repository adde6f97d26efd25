// Barriers for the groups that have none in hardware: grids, and tiles of several warps.
//
// Each is a word of memory whose low 31 bits are zero between uses. One thread arrives for each
// block or warp. The first party adds what the others leave short of 2^31, so the top bit flips at
// the last arrival, and nothing ever needs resetting.
#pragma once
#pragma clang system_header

#include "../attributes.h"

namespace __heddle {

// Returns what __hasFlipped needs.
__HEDDLE_DEVICE unsigned __arriveAtWord(unsigned* __word, unsigned __party, unsigned __parties) {
  return atomicAdd(__word, __party == 0 ? 0x80000000u - (__parties - 1) : 1u);
}

__HEDDLE_DEVICE bool __hasFlipped(const volatile unsigned* __word, unsigned __onArrival) {
  return int(*__word ^ __onArrival) < 0;
}

__HEDDLE_DEVICE unsigned __laneInWarp() { return __nvvm_read_ptx_sreg_laneid(); }

__HEDDLE_DEVICE unsigned __rankInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__HEDDLE_DEVICE unsigned long long __blockInGrid() {
  return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

__HEDDLE_DEVICE unsigned long long __blocksOfGrid() {
  return 1ull * gridDim.x * gridDim.y * gridDim.z;
}

// A cooperative launch gets two words of its own, of which the second is the barrier. Both devices
// pass their address in %envreg1 and %envreg2, which are zero in other launches.
__HEDDLE_DEVICE unsigned* __gridWorkspace() {
  unsigned __high, __low;
  __asm__("mov.b32 %0, %%envreg1; mov.b32 %1, %%envreg2;" : "=r"(__high), "=r"(__low));
  return reinterpret_cast<unsigned*>(1ull * __high << 32 | __low);
}

__HEDDLE_DEVICE unsigned __arriveAtGrid() {
  __syncthreads();
  if (__rankInBlock() != 0) return 0;
  unsigned* const __workspace = __gridWorkspace();
  if (__workspace == nullptr) __trap();
  __threadfence();
  return __arriveAtWord(__workspace + 1, __blockInGrid(), __blocksOfGrid());
}

__HEDDLE_DEVICE void __awaitGrid(unsigned __onArrival) {
  if (__rankInBlock() == 0) {
    // On the CPU, a sleep of no time lets other blocks run.
    while (!__hasFlipped(__gridWorkspace() + 1, __onArrival)) __nanosleep(0);
    __threadfence();
  }
  __syncthreads();
}

// A block has 16 numbered barriers but up to 30 wide tiles, so these use a word for each warp. No
// two tiles have the same middle warp, whatever their sizes.
__HEDDLE_DEVICE unsigned* __wideTileWord(unsigned __warp) {
  __shared__ unsigned __tileBarriers[32];
  return &__tileBarriers[__warp];
}

// For the whole block. The first barrier waits out any use of tiles that were made earlier.
__HEDDLE_DEVICE void __prepareWideTiles() {
  __syncthreads();
  if (__laneInWarp() == 0) *__wideTileWord(__rankInBlock() / 32) = 0;
  __syncthreads();
}

__HEDDLE_DEVICE void __syncWideTile(unsigned __warps) {
  if (32 * __warps == blockDim.x * blockDim.y * blockDim.z) return __syncthreads();
  __syncwarp();
  if (__laneInWarp() == 0) {
    const unsigned __warp = __rankInBlock() / 32;
    unsigned* const __word = __wideTileWord((__warp & -__warps) + __warps / 2);
    __threadfence_block();
    const unsigned __onArrival = __arriveAtWord(__word, __warp & (__warps - 1), __warps);
    while (!__hasFlipped(__word, __onArrival)) {
    }
    __threadfence_block();
  }
  __syncwarp();
}

}  // namespace __heddle
