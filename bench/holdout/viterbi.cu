// Tagging: the score of the likeliest path through a hidden Markov model, with a block per sequence
// and a thread per state.
#include "bench.h"

enum { STATES = 64, SYMBOLS = 20 };

#if BENCH_KERNELS
__global__ void viterbi(const float* transitions, const float* emissions, const int* symbols,
                        float* out, int steps) {
  __shared__ float scores[STATES];
  int state = threadIdx.x;
  scores[state] = 0.0f;
  __syncthreads();
  for (int t = 0; t < steps; ++t) {
    float best = -1e30f;
    for (int from = 0; from < STATES; ++from) {
      float score = scores[from] + transitions[from * STATES + state];
      if (score > best) best = score;
    }
    __syncthreads();
    scores[state] = best + emissions[symbols[blockIdx.x * steps + t] * STATES + state];
    __syncthreads();
  }
  out[blockIdx.x * STATES + state] = scores[state];
}
#endif

static void viterbiLoops(const float* transitions, const float* emissions, const int* symbols,
                         float* scores, int steps) {
  std::fill(scores, scores + STATES, 0.0f);
  for (int t = 0; t < steps; ++t) {
    float best[STATES];
    std::fill(best, best + STATES, -1e30f);
    for (int from = 0; from < STATES; ++from)
      for (int to = 0; to < STATES; ++to) {
        const float score = scores[from] + transitions[from * STATES + to];
        best[to] = score > best[to] ? score : best[to];
      }
    for (int to = 0; to < STATES; ++to) scores[to] = best[to] + emissions[symbols[t] * STATES + to];
  }
}

int main() {
  const int batch = 80 * bench::scale(), steps = 100;
  bench::Array<float> transitions(bench::randomFloats(STATES * STATES, -8, -1)),
      emissions(bench::randomFloats(SYMBOLS * STATES, -6, -1)), out(batch * STATES);
  bench::Array<int> symbols(bench::randomInts<int>(batch * steps, 0, SYMBOLS - 1));
  const bench::Workload workload{.name = "viterbi",
                                 .bytes = 1.0 * symbols.bytes() + out.bytes(),
                                 .flops = 2.0 * symbols.size() * STATES * STATES};
  return bench::run(
      workload, out,
      [&] { LAUNCH(viterbi, batch, STATES, transitions, emissions, symbols, out, steps); },
      [&] {
        bench::forEach(batch, [&](int i) {
          viterbiLoops(transitions.host(), emissions.host(), symbols.host() + i * steps,
                       out.host() + i * STATES, steps);
        });
      },
      {1e-5});
}
