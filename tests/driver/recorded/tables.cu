// The name and text of every error, and the attributes that only the driver API names.
#include "../probe.h"

int main() {
  for (int code = -1; code <= 1000; code++) {
    const char* name = "";
    const char* text = "";
    const CUresult named = cuGetErrorName(CUresult(code), &name);
    const CUresult told = cuGetErrorString(CUresult(code), &text);
    if (named == CUDA_SUCCESS) printf("%d %s: %s\n", code, name, text);
    if (code < 0) printf("%d %d %d\n", named, told, name == nullptr && text == nullptr);
  }
  OK(cuInit(0));
  for (int number : {0,   44,  92,  93,  94,  102, 103, 104, 105, 107, 110, 122,
                     123, 124, 127, 128, 129, 132, 136, 137, 141, 145, 146, 148}) {
    int value = -1;
    const CUresult result = cuDeviceGetAttribute(&value, CUdevice_attribute(number), 0);
    printf("%d: %d %d\n", number, result, value);
  }
}
