# Programs that name the driver's symbols themselves reach Heddle, which never exports those names.
source "$(dirname "$0")/../commands.sh"

cat >declared.c <<'END'
#include <stdio.h>
int cuInit(unsigned), cuDeviceGetCount(int*), cuDeviceTotalMem_v2(size_t*, int);
int main(void) {
  int count = 0;
  size_t bytes = 0;
  if (cuInit(0) || cuDeviceGetCount(&count) || cuDeviceTotalMem_v2(&bytes, 0)) return 1;
  printf("%d %d\n", count, bytes > 0);
}
END
"$CC" declared.c -rdynamic -L"$HEDDLE_BUILD/lib" -lcuda -o declared
prints "2 1" env HEDDLE_DEVICE_COUNT=2 ./declared
refuses "HEDDLE_DEVICE_COUNT is '2x', but must be" env HEDDLE_DEVICE_COUNT=2x ./declared
prints "1 1" env CUDA_VISIBLE_DEVICES= ./declared
nm -D --defined-only declared "$HEDDLE_BUILD/lib/libheddle.so" >exported
has " heddle_cuInit$" exported
lacks " cu[A-Z]" exported

cat >opened.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  int (*init)(unsigned) = dlsym(driver, "cuInit");
  int (*create)(void**, unsigned, int) = dlsym(driver, "cuCtxCreate_v2");
  int (*wait)(void*) = dlsym(driver, "cuStreamSynchronize_ptsz");
  int (*table)(void) = dlsym(driver, "cuGetExportTable");
  void* context;
  if (init(0) || create(&context, 0, 0) || wait(0)) return 1;
  printf("%d\n", table());
}
END
"$CC" opened.c -ldl -o opened
# With no choice of device, Heddle looks for NVIDIA's driver and must not take itself for it.
says "cuGetExportTable is not supported.801" \
  env HEDDLE_DEVICE= LD_LIBRARY_PATH="$HEDDLE_BUILD/lib/heddle/driver" ./opened
