// Multiplies a sparse matrix by a vector, with one thread for each row, in two storage formats.
//
// CSR keeps each row's nonzeros together, so neighbouring threads read far apart. ELL pads the rows
// to one length and stores them column by column. It reads more, but its reads are coalesced.
#include "arrays.h"

__global__ void multiplyCsr(int rows, const int* starts, const int* columns, const float* values,
                            const float* x, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

__global__ void multiplyEll(int rows, int longest, const int* columns, const float* values,
                            const float* x, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int k = 0; k < longest; ++k) sum += values[k * rows + row] * x[columns[k * rows + row]];
  y[row] = sum;
}

int main() {
  const int rows = 4000, longest = 16;
  const auto lengths = randomValues<int>(rows, 10, longest + 1);
  const auto hostX = randomValues<float>(rows, -1, 1);

  // A matrix whose nonzeros are near the diagonal, in both formats. ELL's padding is zeros.
  std::vector<int> starts = {0}, csrColumns, ellColumns(rows * longest);
  std::vector<float> csrValues, ellValues(rows * longest);
  std::vector<double> wanted(rows);
  for (int row = 0; row < rows; ++row) {
    const auto values = randomValues<float>(lengths[row], -1, 1);
    for (int k = 0; k < lengths[row]; ++k) {
      const int column = (row + 3 * k) % rows;
      csrColumns.push_back(column);
      csrValues.push_back(values[k]);
      ellColumns[k * rows + row] = column;
      ellValues[k * rows + row] = values[k];
      wanted[row] += double(values[k]) * hostX[column];
    }
    starts.push_back(csrValues.size());
  }

  DeviceArray<float> x(hostX), y(rows);
  {
    DeviceArray<int> rowStarts(starts), columns(csrColumns);
    DeviceArray<float> values(csrValues);
    multiplyCsr<<<blocksFor(rows, 128), 128>>>(rows, rowStarts, columns, values, x, y);
    compare("multiplyCsr", y.toHost(), wanted, 1e-5);
  }
  CHECK(cudaMemset(y, 0, rows * sizeof(float)));
  {
    DeviceArray<int> columns(ellColumns);
    DeviceArray<float> values(ellValues);
    multiplyEll<<<blocksFor(rows, 128), 128>>>(rows, longest, columns, values, x, y);
    compare("multiplyEll", y.toHost(), wanted, 1e-5);
  }
}
