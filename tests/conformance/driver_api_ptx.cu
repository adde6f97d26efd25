// nvcc: -lcuda
// The driver API alone: a module from PTX text, module globals, both ways to pass arguments, and
// error codes.
#include <cuda.h>
#include <cstdio>
#include <cstdlib>
#include <vector>
using std::vector;

static unsigned rnd() {
  static unsigned s = 943773419u;
  s ^= s << 13;
  s ^= s >> 17;
  s ^= s << 5;
  return s;
}

template <class T>
vector<T> randoms(size_t n, int lo, int hi) {
  vector<T> v(n);
  for (auto& x : v) x = T(lo + int(rnd() % unsigned(hi - lo + 1)));
  return v;
}

template <class T>
unsigned long long fnv(const vector<T>& v) {
  unsigned long long h = 0xcbf29ce484222325ull;
  for (size_t i = 0; i < v.size() * sizeof(T); i++)
    h = (h ^ ((const unsigned char*)v.data())[i]) * 0x100000001b3ull;
  return h;
}

#define CU(call)                                        \
  do {                                                  \
    CUresult r_ = (call);                               \
    if (r_ != CUDA_SUCCESS) {                           \
      printf("line %d: error %d\n", __LINE__, int(r_)); \
      exit(1);                                          \
    }                                                   \
  } while (0)
static const char* ptx = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .align 4 .u32 launches = 100;
.visible .const .align 4 .f32 weights[2] = {0f40000000, 0f3F000000};
.extern .shared .align 4 .b8 tile[];
.func (.param .f32 result) weigh(.param .f32 value, .param .u32 which) {
  .reg .f32 %f<3>; .reg .u32 %r; .reg .u64 %a<2>;
  ld.param.f32 %f0, [value]; ld.param.u32 %r, [which];
  mov.u64 %a0, weights; mul.wide.u32 %a1, %r, 4; add.u64 %a0, %a0, %a1;
  ld.const.f32 %f1, [%a0]; mul.rn.f32 %f2, %f0, %f1;
  st.param.f32 [result], %f2; ret;
}
// Reverses each block's slice through shared memory, weighs by thread parity and adds a bias.
.visible .entry mirror(.param .u64 data, .param .f32 bias) {
  .reg .pred %p; .reg .u32 %r<8>; .reg .u64 %a<3>; .reg .f32 %f<3>;
  ld.param.u64 %a0, [data]; cvta.to.global.u64 %a0, %a0; ld.param.f32 %f2, [bias];
  mov.u32 %r0, %tid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %ctaid.x;
  mad.lo.u32 %r3, %r2, %r1, %r0; mul.wide.u32 %a1, %r3, 4; add.u64 %a2, %a0, %a1;
  ld.global.f32 %f0, [%a2];
  mov.u32 %r4, tile; mad.lo.u32 %r5, %r0, 4, %r4; st.shared.f32 [%r5], %f0;
  bar.sync 0;
  sub.u32 %r5, %r1, %r0; mad.lo.u32 %r5, %r5, 4, %r4; ld.shared.f32 %f0, [%r5+-4];
  and.b32 %r6, %r0, 1;
  { .param .f32 v; .param .u32 w; .param .f32 r;
    st.param.f32 [v], %f0; st.param.u32 [w], %r6; call.uni (r), weigh, (v, w); ld.param.f32 %f1, [r]; }
  add.rn.f32 %f1, %f1, %f2; st.global.f32 [%a2], %f1;
  setp.ne.u32 %p, %r3, 0; @%p bra DONE;
  atom.global.add.u32 %r7, [launches], 1;
DONE:
  ret;
}
)";

static void say(const char* label, CUresult r) {
  const char *name, *text;
  cuGetErrorName(r, &name);
  cuGetErrorString(r, &text);
  printf("%s: %d %s \"%s\"\n", label, int(r), name, text);
}

int main() {
  CUdevice device;
  CUcontext context;
  CUdeviceptr data, global;
  CUmodule module, broken;
  CUfunction f, missing;
  say("before cuInit", cuDeviceGet(&device, 0));
  CU(cuInit(0));
  CU(cuDeviceGet(&device, 0));
  say("without a context", cuMemAlloc(&data, 4));
  CU(cuCtxCreate(&context, nullptr, 0, device));
  CU(cuModuleLoadData(&module, ptx));
  CU(cuModuleGetFunction(&f, module, "mirror"));
  auto host = randoms<float>(135, -99, 99);
  CU(cuMemAlloc(&data, 540));
  CU(cuMemcpyHtoD(data, host.data(), 540));
  CU(cuMemsetD32(data + 8, 0x447a0000, 2));
  auto print = [&](const char* label) {
    CU(cuCtxSynchronize());
    CU(cuMemcpyDtoH(host.data(), data, 540));
    printf("%s: fnv %016llx samples %g %g %g\n", label, fnv(host), host[0], host[41], host[134]);
  };
  float bias = 0.25f;
  void* args[] = {&data, &bias};
  CU(cuLaunchKernel(f, 3, 1, 1, 45, 1, 1, 180, nullptr, args, nullptr));
  print("argument pointers");
  size_t size;
  CU(cuModuleGetGlobal(&global, &size, module, "weights"));
  printf("weights: %zu bytes\n", size);
  float weights[] = {-1, 4};
  CU(cuMemcpyHtoD(global, weights, 8));

  struct {
    CUdeviceptr data;
    float bias;
  } packed = {data, 8};

  size = 12;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  CUstream stream;
  CU(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  CU(cuLaunchKernel(f, 1, 1, 1, 135, 1, 1, 540, stream, nullptr, extra));
  print("argument buffer");
  unsigned launches;
  CU(cuModuleGetGlobal(&global, nullptr, module, "launches"));
  CU(cuMemcpyDtoH(&launches, global, 4));
  printf("launches: %u\n", launches);
  say("missing function", cuModuleGetFunction(&missing, module, "absent"));
  say("bad PTX",
      cuModuleLoadData(&broken,
                       ".version 7.0\n.target sm_70\n.address_size 64\n.entry k() { nonsense; }"));
  say("oversized block", cuLaunchKernel(f, 1, 1, 1, 2048, 1, 1, 0, nullptr, args, nullptr));
  CU(cuMemFree(data));
  CU(cuModuleUnload(module));
  CU(cuCtxDestroy(context));
}
