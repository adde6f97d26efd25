// The name and text of every error code.
#include <cstring>

#include "../probe.h"

int main() {
  for (int code = -1; code <= 10001; code++) {
    const char* name = cudaGetErrorName(cudaError_t(code));
    const char* text = cudaGetErrorString(cudaError_t(code));
    if (code < 0 || strcmp(name, "unrecognized error code") != 0) {
      printf("%d %s: %s\n", code, name, text);
    }
  }
}
