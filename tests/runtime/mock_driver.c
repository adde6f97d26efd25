/* Stands in for a libcuda.so.1 that Heddle can't use. MOCK_INIT is what cuInit returns. */
#include <stdlib.h>

int cuInit(unsigned flags) {
  const char* result = getenv("MOCK_INIT");
  (void)flags;
  return result != NULL ? (int)strtol(result, NULL, 10) : 0;
}

int cuDriverGetVersion(int* version) {
  *version = 11040;
  return 0;
}
