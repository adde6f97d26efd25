// Entry points for Heddle's own libraries, which report failures by their own statuses.

#include "device/native_work.h"

#include <memory>
#include <utility>

#include "runtime/platform.h"
#include "runtime/streams.h"

using namespace heddle::runtime;
namespace device = heddle::device;

namespace {

template <class Body>
cudaError_t guardQuietly(Body body) {
  const cudaError_t earlier = lastError();
  const cudaError_t error = guard(body);
  lastError() = earlier;
  return error;
}

}  // namespace

cudaError_t heddleSubmitNativeWork(device::NativeWork&& work, cudaStream_t stream) {
  return guardQuietly([&] {
    const auto shared = std::make_shared<const device::NativeWork>(std::move(work));
    const auto run = [shared](device::Device& device, device::Stream* native) {
      return device.runNative(shared, native);
    };
    findStream(stream != nullptr ? stream : cudaStreamLegacy)
        ->submit(OtherWork{cudaGraphNodeTypeKernel, run});
  });
}

cudaError_t heddleEnterDriver(bool* isGpu) {
  return guardQuietly([&] {
    Context& context = currentContext();
    context.check(context.use().enterDriver(*isGpu));
  });
}
