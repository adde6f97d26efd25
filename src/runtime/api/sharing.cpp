// Entry points that share memory, pools and events between processes.
//
// A pool is made of the device's plain allocations, so its pointers are shared as those are. The
// pool's own file holds its device's UUID, and then the handle of each pointer that it has
// exported.

#include "device/sharing.h"

#include <cuda_runtime_api.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <mutex>
#include <optional>

#include "runtime/memory.h"
#include "runtime/platform.h"
#include "runtime/pools.h"

using namespace heddle::runtime;
using heddle::device::SharedHandle;

namespace {

using Uuid = std::array<char, 16>;

std::optional<Allocation> allocationAt(const void* pointer) {
  return AllocationTable::instance().find(addressOf(pointer));
}

template <class Handle>
Handle share(const std::optional<Allocation>& allocation, bool fromPool) {
  require(allocation && allocation->kind == MemoryKind::Device && !allocation->isVariable &&
          !allocation->isMapping && !allocation->isImported &&
          (allocation->pool != nullptr) == fromPool);
  Context& context = *allocation->context;
  SharedHandle handle{};
  context.check(context.use().sharing().shareMemory(allocation->base, handle));
  return std::bit_cast<Handle>(handle);
}

// Whichever device it is on, the memory counts as the current one's, which gives the peer access
// that programs ask for.
template <class Handle>
void* open(const Handle& handle) {
  Context& context = currentContext();
  Address base = 0;
  std::size_t bytes = 0;
  context.check(
      context.use().sharing().openMemory(std::bit_cast<SharedHandle>(handle), base, bytes));
  AllocationTable::instance().add(
      {.base = base, .bytes = bytes, .context = &context, .isImported = true});
  return pointerTo(base);
}

template <class Record>
void append(int file, const Record& record) {
  require(write(file, &record, sizeof record) == sizeof record, cudaErrorOperatingSystem);
}

int exportedFile(cudaMemPool_t pool) {
  static std::mutex oneAtATime;
  const std::scoped_lock lock(oneAtATime);
  int& file = fileOfPool(pool);
  if (file < 0) {
    file = memfd_create("heddle-pool", MFD_CLOEXEC);
    fcntl(file, F_SETFL, O_APPEND);
    append(file, contextOfPool(pool).device().identity().uuid);
  }
  return file;
}

bool hasExported(int file, const SharedHandle& wanted) {
  SharedHandle handle{};
  for (off_t at = sizeof(Uuid); pread(file, &handle, sizeof handle, at) == sizeof handle;
       at += sizeof handle) {
    if (handle == wanted) return true;
  }
  return false;
}

int duplicate(int file) {
  const int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
  require(copy >= 0, cudaErrorOperatingSystem);
  return copy;
}

void requireDescriptor(cudaMemAllocationHandleType type, unsigned flags) {
  require(type == cudaMemHandleTypePosixFileDescriptor && flags == 0);
}

}  // namespace

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  return answer(
      handle, [&] { return share<cudaIpcMemHandle_t>(allocationAt(pointer), /*fromPool=*/false); });
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned flags) {
  return answerPointer(pointer, [&] {
    requireFlags(flags, cudaIpcMemLazyEnablePeerAccess);
    return open(handle);
  });
}

cudaError_t cudaIpcCloseMemHandle(void* pointer) {
  return guard([&] {
    require(findFreeable(pointer).isImported);
    freeDevice(pointer);
  });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event) {
  return answer(handle, [&] {
    const auto found = findEvent(event);
    SharedHandle bytes{};
    found->context.check(found->context.device().sharing().shareEvent(*found->native, bytes));
    return std::bit_cast<cudaIpcEventHandle_t>(bytes);
  });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return answer(event, [&] {
    Context& context = currentContext();
    std::unique_ptr<heddle::device::Event> native;
    context.check(context.use().sharing().openEvent(std::bit_cast<SharedHandle>(handle), native));
    return adoptEvent(context, std::move(native), /*timed=*/false);
  });
}

cudaError_t cudaMemPoolExportToShareableHandle(void* shareable, cudaMemPool_t pool,
                                               cudaMemAllocationHandleType type, unsigned flags) {
  return answer(static_cast<int*>(shareable), [&] {
    requireDescriptor(type, flags);
    return duplicate(exportedFile(pool));
  });
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool, void* shareable,
                                                 cudaMemAllocationHandleType type, unsigned flags) {
  return answer(pool, [&] {
    requireDescriptor(type, flags);
    Uuid uuid{};
    const auto file = static_cast<int>(addressOf(shareable));
    require(pread(file, uuid.data(), uuid.size(), 0) == std::ssize(uuid));
    int number = 0;
    while (contextAt(number).device().identity().uuid != uuid) ++number;
    cudaMemPool_t imported = createPool({.allocType = cudaMemAllocationTypePinned,
                                         .location = {cudaMemLocationTypeDevice, number}});
    fileOfPool(imported) = duplicate(file);
    return imported;
  });
}

cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* data, void* pointer) {
  return answer(data, [&] {
    const auto allocation = allocationAt(pointer);
    const auto handle = share<cudaMemPoolPtrExportData>(allocation, /*fromPool=*/true);
    append(exportedFile(handleOf(*allocation->pool)), handle);
    return handle;
  });
}

cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t pool,
                                     cudaMemPoolPtrExportData* data) {
  return answerPointer(pointer, [&] {
    require(hasExported(fileOfPool(pool), std::bit_cast<SharedHandle>(required(data))));
    return open(*data);
  });
}
