// Asynchronous copies, mbarriers, hints and special registers, against an H100's output.
#include <cstdint>
#include <cstdio>
#include <vector>

#define PTX(...) asm volatile(__VA_ARGS__ : "memory")

__device__ unsigned inShared(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ bool isOver(unsigned barrier, unsigned parity) {
  unsigned over;
  PTX("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
      : "=r"(over) : "r"(barrier), "r"(parity));
  return over;
}

__device__ void waitFor(unsigned barrier, unsigned parity) {
  PTX("{ .reg .pred p; again: mbarrier.try_wait.parity.acquire.cta.shared::cta.b64 p, [%0], %1, 99;"
      "@!p bra again; }" : : "r"(barrier),
      "r"(parity));
}

__device__ void initialize(unsigned barrier, unsigned count) {
  PTX("mbarrier.init.shared.b64 [%0], %1;" : : "r"(barrier), "r"(count));
}

__device__ void arrive(unsigned barrier) {
  PTX("mbarrier.arrive.release.cta.shared::cta.b64 _, [%0];" : : "r"(barrier));
}

__global__ void copies(const unsigned* in, unsigned* out) {
  __shared__ uint4 tile[32][5];
  const unsigned lane = threadIdx.x, to = inShared(tile[lane]);
  for (uint4& each : tile[lane]) each = {~0U, ~0U, ~0U, ~0U};
  std::uint64_t policy;
  PTX("createpolicy.fractional.L2::evict_last.L2::evict_first.b64 %0, 0.25;" : "=l"(policy) :);
  PTX("cp.async.ca.shared.global [%0], [%1], 4;" : : "r"(to), "l"(in + lane));
  PTX("cp.async.ca.shared::cta.global.L2::128B [%0+8], [%1], 8, %2;" : : "r"(to),
      "l"(in + 2 * lane), "r"(lane % 9));
  PTX("cp.async.cg.shared.global.L2::cache_hint [%0+16], [%1], 16, %2, %3;" : : "r"(to),
      "l"(in + 4 * lane), "r"(lane % 17), "l"(policy));
  PTX("cp.async.commit_group;" ::);
  PTX("{ .reg .pred p; setp.ne.b32 p, %2, 0; cp.async.cg.shared.global [%0+32], [%1], 16, p; }"
      : : "r"(to), "l"(lane % 3 ? nullptr : in + 4 * lane), "r"(lane % 3));
  PTX("cp.async.cg.shared.global.L2::cache_hint [%0+48], [%1+16], 16, %2;" : : "r"(to),
      "l"(in + 4 * lane), "l"(policy));
  PTX("cp.async.wait_group 1; cp.async.wait_all;" ::);
  __syncwarp();
  for (int i = 0; i < 5; ++i) reinterpret_cast<uint4*>(out)[5 * lane + i] = tile[31 - lane][i];
}

// Each step appends whether the first phase, and then the second, is over.
__global__ void phases(const unsigned*, unsigned* out) {
  __shared__ std::uint64_t barriers[32];
  std::uint64_t* generic = &barriers[threadIdx.x];
  const unsigned barrier = inShared(generic), extra = threadIdx.x % 3;
  unsigned history = 0, pending, over;
  const auto note = [&] { history = history << 2 | isOver(barrier, 0) << 1 | isOver(barrier, 1); };
  std::uint64_t state;
  PTX("mbarrier.init.b64 [%0], %1;" : : "l"(generic), "r"(6 + extra));
  PTX("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 2;" : "=l"(state) : "r"(barrier));
  PTX("mbarrier.pending_count.b64 %0, %1;" : "=r"(pending) : "l"(state));
  note();
  PTX("mbarrier.arrive_drop.b64 %0, [%1];" : "=l"(state) : "l"(generic));
  PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 100;" : : "r"(barrier));
  PTX("mbarrier.expect_tx.relaxed.cta.shared.b64 [%0], 20;" : : "r"(barrier));
  PTX("mbarrier.arrive.shared::cluster.b64 _, [%0], %1;" : : "r"(barrier), "r"(2 + extra));
  note();
  PTX("mbarrier.complete_tx.relaxed.cta.shared.b64 [%0], 119;" : : "r"(barrier));
  note();
  PTX("mbarrier.complete_tx.b64 [%0], 1;" : : "l"(generic));
  note();
  PTX("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }" : "=r"(
          over) : "l"(generic),
      "l"(state));
  for (unsigned i = 0; i < 5 + extra; ++i) {
    arrive(barrier);
    note();
  }
  PTX("mbarrier.inval.shared.b64 [%0];" : : "r"(barrier));
  reinterpret_cast<uint4*>(out)[threadIdx.x] = {history, pending, over, 0};
}

// The last warp fills a buffer that the first two empty. They run first, so they must stand aside.
__global__ void pipeline(const unsigned* in, unsigned* out) {
  __shared__ std::uint64_t barriers[2];
  __shared__ unsigned buffer[32];
  const unsigned full = inShared(barriers), empty = full + 8, lane = threadIdx.x % 32;
  if (threadIdx.x == 0) initialize(full, 32), initialize(empty, 64);
  __syncthreads();
  unsigned sum = 0;
  for (unsigned step = 0; step < 6; ++step) {
    if (threadIdx.x < 64) {
      waitFor(full, step % 2);
      sum = 3 * sum + buffer[(lane + threadIdx.x / 32 + 1) % 32];
      arrive(empty);
      continue;
    }
    if (step > 0) waitFor(empty, (step - 1) % 2);
    PTX("cp.async.ca.shared.global [%0], [%1], 4;" : : "r"(inShared(buffer + lane)),
        "l"(in + 32 * step + lane));
    if (step % 2) {
      PTX("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" : : "r"(full));
    } else {
      PTX("cp.async.mbarrier.arrive.shared.b64 [%0];" : : "r"(full));
      arrive(full);
    }
  }
  out[threadIdx.x] = sum;
}

__global__ void bulk(const unsigned* in, unsigned* out) {
  __shared__ alignas(128) unsigned tile[128];
  __shared__ std::uint64_t word;
  const unsigned barrier = inShared(&word), start = inShared(tile);
  if (threadIdx.x == 0) {
    initialize(barrier, 1);
    PTX("fence.mbarrier_init.release.cluster; fence.proxy.async.shared::cta;" ::);
  }
  __syncthreads();
  if (threadIdx.x == 40) {
    PTX("cp.async.bulk.prefetch.L2.global [%0], 512;" : : "l"(in));
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 512, "
        "[%2];" : : "r"(start),
        "l"(in), "r"(barrier));
    PTX("mbarrier.arrive.expect_tx.release.cta.shared::cta.b64 _, [%0], 512;" : : "r"(barrier));
  }
  waitFor(barrier, 0);
  tile[threadIdx.x] += threadIdx.x;
  PTX("fence.proxy.async;" ::);
  __syncthreads();
  if (threadIdx.x != 0) return;
  PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;" : : "l"(out), "r"(start));
  PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::);
#define REDUCE(form, at)                                         \
  PTX("cp.reduce.async.bulk.global.shared::cta.bulk_group." form \
      " [%0], [%1], 48;" : : "l"(out + 12 * at),                 \
      "r"(start + 16))
  REDUCE("add.u32", 0);
  REDUCE("min.s64", 1);
  REDUCE("xor.b64", 2);
  REDUCE("inc.u32", 3);
  REDUCE("add.f32", 4);
  REDUCE("add.f64", 5);
  REDUCE("add.noftz.f16", 6);
  REDUCE("max.bf16", 7);
  PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0; cp.async.bulk.wait_group "
      "0;" ::);
}

__global__ void hints(const unsigned* in, unsigned* out) {
  PTX("griddepcontrol.wait; prefetch.global.L2 [%0]; prefetchu.L1 [%0]; pmevent 1;"
      "applypriority.global.L2::evict_normal [%0], 128; fence.proxy.alias; membar.proxy.alias;"
      "fence.sc.cluster; fence.acq_rel.sys; griddepcontrol.launch_dependents;" : : "l"(in));
  __shared__ unsigned cell;
  unsigned* own = out + 16 * blockIdx.x;
#define READ(name) PTX("mov.u32 %0, %%" name ";" : "=r"(*own++) :)
  READ("clusterid.x");
  READ("nclusterid.x");
  READ("cluster_ctaid.y");
  READ("cluster_nctaid.z");
  READ("cluster_ctarank");
  READ("cluster_nctarank");
  READ("dynamic_smem_size");
  READ("nwarpid");
  unsigned mapped;
  PTX("mapa.shared::cluster.u32 %0, %1, 0;" : "=r"(mapped) : "r"(inShared(&cell)));
  PTX("st.shared::cluster.u32 [%0], 77;" : : "r"(mapped));
  PTX("getctarank.shared::cluster.u32 %0, %1;" : "=r"(*own++) : "r"(mapped));
  *own = cell;
  PTX("discard.global.L2 [%0], 128;" : : "l"(out + 2048));
}

int main() {
  constexpr int kWords = 1024;
  std::vector<unsigned> words(kWords);
  for (unsigned i = 0; i < kWords; ++i) words[i] = (i + 1) * 2654435761U & 0xBBFFBBFF;
  unsigned *in, *out;
  cudaMalloc(&in, 4 * kWords);
  cudaMalloc(&out, 16 * kWords);
  cudaMemcpy(in, words.data(), 4 * kWords, cudaMemcpyHostToDevice);
  const auto show = [&](const char* name, auto kernel, int blocks, int threads, int shown) {
    cudaMemset(out, 0, 4 * kWords);
    kernel<<<blocks, threads>>>(in, out);
    const cudaError_t error = cudaMemcpy(words.data(), out, 4 * kWords, cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    for (const unsigned word : words) hash = (hash ^ word ^ hash >> 15) * 16777619;
    printf("%s: %s, hash %08x, starts", name, cudaGetErrorName(error), hash);
    for (int i = 0; i < shown; ++i) printf(" %x", words[i]);
    printf("\n");
  };
  show("copies", copies, 1, 32, 20);
  show("phases", phases, 1, 32, 12);
  show("pipeline", pipeline, 1, 96, 4);
  show("bulk", bulk, 1, 64, 4);
  show("hints", hints, 3, 1, 26);
}
