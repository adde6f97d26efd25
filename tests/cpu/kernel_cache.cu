// Runs itself several times on one cache folder, to see what is compiled and what is kept.

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <vector>

#include "program.h"

namespace fs = std::filesystem;

__global__ void countThreads(unsigned* count) { atomicAdd(count, 1); }

__global__ void neverLaunched(unsigned* count) { *count = 0; }

// Returns whether a fresh process needed the code generator in order to launch 100 shapes.
bool compilesInAChild() {
  constexpr int kCompiled = 10, kNotCompiled = 11;
  if (fork() != 0) {
    int status = 0;
    wait(&status);
    EXPECT(WEXITSTATUS(status) == kCompiled || WEXITSTATUS(status) == kNotCompiled);
    return WEXITSTATUS(status) == kCompiled;
  }
  unsigned* count = mappedZeros<unsigned>(1);
  for (unsigned x = 1; x <= 50; ++x) {
    countThreads<<<1, x>>>(count);
    countThreads<<<1, dim3(x, 2)>>>(count);
  }
  CHECK(cudaDeviceSynchronize());
  EXPECT(*count == 3 * 50 * 51 / 2);
  exit(dlopen("libheddle-codegen.so", RTLD_LAZY | RTLD_NOLOAD) ? kCompiled : kNotCompiled);
}

std::vector<fs::path> cachedFiles() {
  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(fs::path(getenv("XDG_CACHE_HOME")) / "heddle")) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

int main() {
  // Four exact shapes, and then one class for each number of dimensions.
  constexpr size_t kVariants = 6;
  EXPECT(compilesInAChild());
  EXPECT(cachedFiles().size() == kVariants);
  EXPECT(!compilesInAChild());

  std::ofstream(cachedFiles().front()) << "damaged by a full disk";
  EXPECT(compilesInAChild());
  EXPECT(!compilesInAChild());
  EXPECT(cachedFiles().size() == kVariants);

  setenv("HEDDLE_DISABLE", "structured", 1);
  EXPECT(compilesInAChild());
  EXPECT(cachedFiles().size() > kVariants);
}
