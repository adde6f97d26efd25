// Databases: looks 64-bit keys up in a hash table with linear probing. Probes differ in length.
#include "bench.h"

enum { MISSING = -1 };

// MurmurHash3's finaliser.
__host__ __device__ uint32_t slotOf(uint64_t key, uint32_t slots) {
  key = (key ^ key >> 33) * 0xff51afd7ed558ccdul;
  key = (key ^ key >> 33) * 0xc4ceb9fe1a85ec53ul;
  return (uint32_t)(key ^ key >> 33) % slots;
}

// A key of 0 marks an empty slot.
__host__ __device__ int lookUp(uint64_t key, const uint64_t* keys, const int* rows,
                               uint32_t slots) {
  for (uint32_t slot = slotOf(key, slots);; slot = slot + 1 == slots ? 0 : slot + 1) {
    uint64_t found = keys[slot];
    if (found == key) return rows[slot];
    if (found == 0) return MISSING;
  }
}

#if BENCH_KERNELS
__global__ void hashJoin(const uint64_t* probes, const uint64_t* keys, const int* rows,
                         int* matches, uint32_t slots, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) matches[i] = lookUp(probes[i], keys, rows, slots);
}
#endif

int main() {
  const int n = 1500007 * bench::scale(), entries = 100000;
  const uint32_t slots = 200003;
  std::vector<uint64_t> tableKeys(slots);
  std::vector<int> tableRows(slots);
  for (int row = 0; row < entries; ++row) {
    const uint64_t key = 2 * row + 1;
    uint32_t slot = slotOf(key, slots);
    while (tableKeys[slot] != 0) slot = (slot + 1) % slots;
    tableKeys[slot] = key;
    tableRows[slot] = row;
  }
  bench::Array<uint64_t> keys(std::move(tableKeys)),
      probes(bench::randomInts<uint64_t>(n, 1, 2 * entries));
  bench::Array<int> rows(std::move(tableRows)), matches(n);
  const bench::Workload workload{.name = "hash_join", .bytes = 12.0 * (n + slots)};
  return bench::run(
      workload, matches,
      [&] {
        LAUNCH(hashJoin, bench::blocksFor(n, 256), 256, probes, keys, rows, matches, slots, n);
      },
      [&] {
        bench::forEach(n, [&](int i) {
          matches.host()[i] = lookUp(probes.host()[i], keys.host(), rows.host(), slots);
        });
      });
}
