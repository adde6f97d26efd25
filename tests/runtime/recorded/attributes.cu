// The value of every device attribute that is the same on every H100.
#include "../probe.h"

int main() {
  // Numbers that the runtime API leaves unnamed, then those that give the card's place and model.
  const std::initializer_list<int> skipped = {44,  92,  93,  94,  102, 103, 104, 105, 107,
                                              110, 122, 123, 124, 127, 128, 129, 132, 136,
                                              137, 141, 145, 146, 33,  34,  50,  139, 140};
  for (int number = 1; number < cudaDevAttrMax; number++) {
    bool wanted = true;
    for (int other : skipped) wanted = wanted && other != number;
    if (!wanted) continue;
    int value = 0;
    MUST(cudaDeviceGetAttribute(&value, cudaDeviceAttr(number), 0));
    printf("%d: %d\n", number, value);
  }
  cudaDeviceProp properties;
  MUST(cudaGetDeviceProperties(&properties, 0));
  VALUE(properties.maxGridSize[1]);
  VALUE(properties.sharedMemPerBlockOptin);
  VALUE(properties.maxTexture2DLinear[2]);
  VALUE(properties.deviceNumaId);
}
