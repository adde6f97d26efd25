// Genomics: the edit distance from one query to each of many reads of different lengths, with a row
// of the table in a local array of 16-bit cells.
#include "bench.h"

enum { LONGEST = 48 };

__host__ __device__ int editDistance(const unsigned char* query, int queryLength,
                                     const unsigned char* read, int readLength) {
  short row[LONGEST + 1];
  for (int j = 0; j <= queryLength; ++j) row[j] = j;
  for (int i = 1; i <= readLength; ++i) {
    unsigned char base = read[i - 1];
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= queryLength; ++j) {
      int above = row[j];
      row[j] = min(diagonal + (base != query[j - 1]), min(above, (int)row[j - 1]) + 1);
      diagonal = above;
    }
  }
  return row[queryLength];
}

#if BENCH_KERNELS
__global__ void align(const unsigned char* query, int queryLength, const unsigned char* reads,
                      const int* lengths, int* distances, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) distances[i] = editDistance(query, queryLength, reads + i * LONGEST, lengths[i]);
}
#endif

int main() {
  const int n = 20011 * bench::scale(), queryLength = 40;
  bench::Array<unsigned char> query(bench::randomInts<unsigned char>(queryLength, 0, 3));
  bench::Array<unsigned char> reads(bench::randomInts<unsigned char>(n * LONGEST, 0, 3));
  bench::Array<int> lengths(bench::randomInts<int>(n, 30, LONGEST)), distances(n);
  const bench::Workload workload{.name = "edit_distance", .bytes = (8.0 + 1.0 * LONGEST) * n};
  return bench::run(
      workload, distances,
      [&] {
        LAUNCH(align, bench::blocksFor(n, 96), 96, query, queryLength, reads, lengths, distances,
               n);
      },
      [&] {
        bench::forEach(n, [&](int i) {
          distances.host()[i] = editDistance(query.host(), queryLength, reads.host() + i * LONGEST,
                                             lengths.host()[i]);
        });
      });
}
