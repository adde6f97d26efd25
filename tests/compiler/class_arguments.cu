// An argument with its own constructors and destructor is one object, to the caller and the callee.
#include "../headers/expect.h"

struct Owner {
  int* releases;
  const Owner* self = this;

  __host__ __device__ explicit Owner(int* counter) : releases(counter) {}
  __host__ __device__ Owner(const Owner& other) : releases(other.releases) {}
  __host__ __device__ ~Owner() {
    if (releases != nullptr) ++*releases;
  }
};

__device__ __noinline__ bool take(Owner owner) {
  owner.releases = nullptr;
  return owner.self == &owner;
}
__device__ bool (*indirect)(Owner) = take;

__global__ void kernel(Owner parameter, int seven) {
  int releases = 0;
  EXPECT(take(Owner(&releases)));
  EXPECT(indirect(Owner(&releases)));
  EXPECT(take(parameter));
  EXPECT(releases == 0 && parameter.releases == nullptr && seven == 7);
}

int main() {
  kernel<<<1, 2>>>(Owner(nullptr), 7);
  return exitStatus();
}
