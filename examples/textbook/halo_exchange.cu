// nvcc: -ccbin mpicxx
// Spreads heat over a plate that MPI's ranks share, each with a strip of rows on its own device.
// A strip's edge rows need the neighbouring strips', which are kept in a halo row on each side.
//
// Each step computes the edge rows first. While the host sends those to the neighbours, a second
// stream computes the rest. Run it with mpirun -n 2, or with any other number of ranks.
#include <mpi.h>

#include <utility>

#include "arrays.h"

constexpr int kWidth = 256, kRows = 32, kSteps = 20;  // kRows for each rank.
constexpr size_t kRowBytes = kWidth * sizeof(float);

// The plate is a ring both ways.
__host__ __device__ float warmed(const float* above, const float* row, const float* below, int x) {
  return 0.2f *
         (row[x] + row[(x + 1) % kWidth] + row[(x + kWidth - 1) % kWidth] + above[x] + below[x]);
}

// One block for each of the rows first, first + stride, ...
__global__ void step(const float* now, float* next, int first, int stride) {
  int start = (first + blockIdx.x * stride) * kWidth;
  next[start + threadIdx.x] =
      warmed(&now[start - kWidth], &now[start], &now[start + kWidth], threadIdx.x);
}

// Rows `first` to `first + count - 1` of the whole plate.
std::vector<float> rowsOf(const std::vector<float>& plate, int first, int count) {
  std::vector<float> rows;
  for (int i = 0; i < count * kWidth; ++i)
    rows.push_back(plate[(plate.size() + first * kWidth + i) % plate.size()]);
  return rows;
}

std::vector<float> solveOnHost(std::vector<float> plate) {
  for (int i = 0; i < kSteps; ++i) {
    const std::vector<float> old = rowsOf(plate, -1, plate.size() / kWidth + 2);
    for (size_t cell = 0; cell < plate.size(); ++cell) {
      const float* above = &old[cell / kWidth * kWidth];
      plate[cell] = warmed(above, above + kWidth, above + 2 * kWidth, cell % kWidth);
    }
  }
  return plate;
}

// Row 0 and row kRows + 1 are the halo.
std::vector<float> solveStrip(const std::vector<float>& strip, int rankAbove, int rankBelow) {
  DeviceArray<float> even(strip), odd(strip);
  CHECK(cudaDeviceSynchronize());
  float *now = even, *next = odd, *sent, *received;
  CHECK(cudaMallocHost(&sent, 2 * kRowBytes));  // Only pinned memory is copied in the background.
  CHECK(cudaMallocHost(&received, 2 * kRowBytes));
  cudaStream_t edges, middle;
  CHECK(cudaStreamCreate(&edges));
  CHECK(cudaStreamCreate(&middle));

  for (int i = 0; i < kSteps; ++i) {
    step<<<2, kWidth, 0, edges>>>(now, next, 1, kRows - 1);
    step<<<kRows - 2, kWidth, 0, middle>>>(now, next, 2, 1);
    CHECK(cudaMemcpy2DAsync(sent, kRowBytes, next + kWidth, (kRows - 1) * kRowBytes, kRowBytes, 2,
                            cudaMemcpyDeviceToHost, edges));
    CHECK(cudaStreamSynchronize(edges));
    MPI_Sendrecv(sent, kWidth, MPI_FLOAT, rankAbove, 0, received + kWidth, kWidth, MPI_FLOAT,
                 rankBelow, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(sent + kWidth, kWidth, MPI_FLOAT, rankBelow, 1, received, kWidth, MPI_FLOAT,
                 rankAbove, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK(cudaMemcpy2DAsync(next, (kRows + 1) * kRowBytes, received, kRowBytes, kRowBytes, 2,
                            cudaMemcpyHostToDevice, edges));
    CHECK(cudaDeviceSynchronize());
    std::swap(now, next);
  }

  CHECK(cudaStreamDestroy(edges));
  CHECK(cudaStreamDestroy(middle));
  CHECK(cudaFreeHost(sent));
  CHECK(cudaFreeHost(received));
  return (kSteps % 2 ? odd : even).toHost();
}

int main(int argc, char** argv) {
  int rank, ranks, devices;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  CHECK(cudaGetDeviceCount(&devices));
  CHECK(cudaSetDevice(rank % devices));

  const auto plate = randomValues<float>(ranks * kRows * kWidth, 0, 100);  // The same on each rank.
  const auto strip = solveStrip(rowsOf(plate, rank * kRows - 1, kRows + 2),
                                (rank + ranks - 1) % ranks, (rank + 1) % ranks);

  std::vector<float> whole(plate.size());
  MPI_Gather(&strip[kWidth], kRows * kWidth, MPI_FLOAT, whole.data(), kRows * kWidth, MPI_FLOAT, 0,
             MPI_COMM_WORLD);
  if (rank == 0) compare("step", whole, solveOnHost(plate), 1e-3);
  MPI_Finalize();
}
