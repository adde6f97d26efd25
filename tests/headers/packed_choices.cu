// The DPX intrinsics that report which operand they chose. A tie goes to the first.
#include "expect.h"

__host__ __device__ void choices(int one) {
  bool high = false, low = false;
  EXPECT(__vibmax_s32(one, -1, &low) == 1 && low);
  EXPECT(__vibmax_u32(one, ~0U, &low) == ~0U && !low);
  EXPECT(__vibmin_s32(one, 1, &low) == 1 && low);
  EXPECT(__vibmax_s16x2(0xffff0000 + one, 0x00020001, &high, &low) == 0x00020001 && !high && low);
  EXPECT(__vibmin_u16x2(0x0002ffff * one, 0x80000003, &high, &low) == 0x00020003 && high && !low);
}

__global__ void onDevice(int one) { choices(one); }

int main() {
  choices(1);
  onDevice<<<1, 1>>>(1);
  return exitStatus();
}
