// A program that knows nothing of CUDA opens and closes a library with kernels, several times and
// with work still queued. Each time, the library's variables start afresh.
#include <dlfcn.h>

#include <cstdio>

int main(int argc, char** argv) {
  for (int round = 0; round < 4; round++) {
    void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
    if (library == nullptr) return 1;
    const auto call = [&](const char* name) {
      return reinterpret_cast<int (*)()>(dlsym(library, name))();
    };
    if (round % 2 == 1 && call("synchronize") != 0) return 2;
    const int first = call("countCalls");
    const int second = call("countCalls");
    std::printf("%d %d\n", first, second);
    dlclose(library);
  }
}
