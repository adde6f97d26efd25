// Games: moves an array of particle structs under gravity and drag, bouncing them off the floor.
#include "bench.h"

typedef struct {
  float x, y, z;
} Vector;

typedef struct {
  Vector position, velocity;
  float life;
} Particle;

__host__ __device__ void moveParticle(Particle* particle, float dt) {
  Particle p = *particle;
  if (p.life <= 0.0f) return;
  Vector v = p.velocity;
  float drag = 1.0f - 0.1f * dt * sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
  p.velocity.x = v.x * drag;
  p.velocity.y = v.y * drag - 9.81f * dt;
  p.velocity.z = v.z * drag;
  if (p.position.y < 0.0f) {
    p.position.y = -p.position.y;
    p.velocity.y *= -0.6f;
  }
  p.position.x += p.velocity.x * dt;
  p.position.y += p.velocity.y * dt;
  p.position.z += p.velocity.z * dt;
  p.life -= dt;
  *particle = p;
}

#if BENCH_KERNELS
__global__ void moveParticles(Particle* particles, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) moveParticle(&particles[i], dt);
}
#endif

int main() {
  const int n = 2000003 * bench::scale();
  const float dt = 0.016f;
  const auto random = [] { return bench::randomFloat(-1, 19); };
  std::vector<Particle> cloud(n);
  for (Particle& p : cloud)
    p = {{random(), random(), random()}, {random(), random(), random()}, random()};
  bench::Array<Particle> particles(std::move(cloud));
  const bench::Workload workload{
      .name = "particles", .bytes = 2.0 * particles.bytes(), .flops = 20.0 * n};
  return bench::run<float>(
      workload, particles,
      [&] { LAUNCH(moveParticles, bench::blocksFor(n, 256), 256, particles, dt, n); },
      [&] { bench::forEach(n, [&](int i) { moveParticle(particles.host() + i, dt); }); }, {1e-5});
}
