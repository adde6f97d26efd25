// Copies and fills. Every form becomes one box of bytes, checked against the allocations it
// touches.
#pragma once

#include <cstddef>

#include "runtime/streams.h"

namespace heddle::runtime {

// Which function the program called, as cudaMemcpy or cudaMemcpyAsync. Whether the call really
// waits depends on the memory too.
enum class Style : std::uint8_t { Synchronous, Asynchronous };

// Where to queue a transfer. The stream is looked up only if there is something to do.
struct Order {
  cudaStream_t stream;
  Style style;
};

void copyLinear(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, Order order);
void copyRows(void* to, std::size_t toPitch, const void* from, std::size_t fromPitch,
              std::size_t width, std::size_t height, cudaMemcpyKind kind, Order order);
void copyBox(const cudaMemcpy3DParms& copy, Order order);
// The same, but columns and widths count bytes even in an array, as in the driver API.
void copyBytes(const cudaMemcpy3DParms& copy, Order order);
void copyLinearToPeer(void* to, int toDevice, const void* from, int fromDevice, std::size_t bytes,
                      Order order);
void copyBoxToPeer(const cudaMemcpy3DPeerParms& copy, Order order);
void copyToSymbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                  cudaMemcpyKind kind, Order order);
void copyFromSymbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                    cudaMemcpyKind kind, Order order);

void fillRows(void* to, std::size_t pitch, int value, std::size_t width, std::size_t height,
              Order order);
// Repeats the low 1, 2 or 4 bytes of `value`. The extent's width is in bytes.
void fillBox(cudaPitchedPtr to, int value, cudaExtent extent, Order order, unsigned valueBytes = 1);

}  // namespace heddle::runtime
