// NVTX's constants, and what its functions return when no tool is attached.
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>

#include <cstddef>
#include <cstdio>
#include <nvtx3/nvtx3.hpp>

#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

int main() {
  NVTX3_FUNC_RANGE();
  const nvtx3::scoped_range range("checks", nvtx3::rgb{0, 255, 0}, nvtx3::payload{1.5});
  nvtxEventAttributes_t event = {NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE};
  event.messageType = NVTX_MESSAGE_TYPE_ASCII;
  event.message.ascii = "step";
  nvtxMark("start");
  nvtxNameOsThread(1, "main");
  nvtxNameCuDeviceA(0, "device");
  nvtxNameCudaStreamW(nullptr, L"stream");
  const nvtxDomainHandle_t domain = nvtxDomainCreateA("tests");
  SHOW(domain != nullptr);
  SHOW(nvtxRangePush("outer")), SHOW(nvtxRangePushEx(&event)), SHOW(nvtxRangePop());
  SHOW(nvtxRangeStartA("other")), SHOW(nvtxDomainRangePop(domain));
  SHOW(event.version), SHOW(event.size), SHOW(NVTX_RESOURCE_ATTRIB_STRUCT_SIZE);
  SHOW(offsetof(nvtxEventAttributes_t, payload)), SHOW(offsetof(nvtxEventAttributes_t, message));
  SHOW(NVTX_COLOR_ARGB), SHOW(NVTX_MESSAGE_TYPE_REGISTERED), SHOW(NVTX_PAYLOAD_TYPE_DOUBLE);
  SHOW(NVTX_PAYLOAD_TYPE_FLOAT), SHOW(NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX);
  SHOW(NVTX_RESOURCE_TYPE_CUDA_EVENT), SHOW(NVTX_RESOURCE_TYPE_CUDART_EVENT);
}
