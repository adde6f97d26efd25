// NVTX's C++ classes, such as nvtx3::scoped_range. CCCL carries the upstream header, whole.
#if __has_include(<cuda/__nvtx/nvtx3.h>)
#include <cuda/__nvtx/nvtx3.h>
#else
#error "nvtx3.hpp needs CCCL: in Heddle's folder, run scripts/install-cccl.sh and then make"
#endif
