/* cuRAND's host API, valid as C and as C++: arrays of random numbers. Link with -lcurand. */
#ifndef CURAND_H_
#define CURAND_H_

#include "cuda_runtime.h"
#include "library_types.h"

#define CURANDAPI
#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 4
#define CURAND_VER_PATCH 0
#define CURAND_VERSION (CURAND_VER_MAJOR * 1000 + CURAND_VER_MINOR * 100 + CURAND_VER_PATCH)

typedef enum curandStatus {
  CURAND_STATUS_SUCCESS = 0,
  CURAND_STATUS_VERSION_MISMATCH = 100,
  CURAND_STATUS_NOT_INITIALIZED = 101,
  CURAND_STATUS_ALLOCATION_FAILED = 102,
  CURAND_STATUS_TYPE_ERROR = 103,
  CURAND_STATUS_OUT_OF_RANGE = 104,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED = 106,
  CURAND_STATUS_LAUNCH_FAILURE = 201,
  CURAND_STATUS_PREEXISTING_FAILURE = 202,
  CURAND_STATUS_INITIALIZATION_FAILED = 203,
  CURAND_STATUS_ARCH_MISMATCH = 204,
  CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;

typedef enum curandRngType {
  CURAND_RNG_TEST = 0,
  CURAND_RNG_PSEUDO_DEFAULT = 100,
  CURAND_RNG_PSEUDO_XORWOW = 101,
  CURAND_RNG_PSEUDO_MRG32K3A = 121,
  CURAND_RNG_PSEUDO_MTGP32 = 141,
  CURAND_RNG_PSEUDO_MT19937 = 142,
  CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
  CURAND_RNG_QUASI_DEFAULT = 200,
  CURAND_RNG_QUASI_SOBOL32 = 201,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 = 202,
  CURAND_RNG_QUASI_SOBOL64 = 203,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL64 = 204
} curandRngType_t;

typedef enum curandOrdering {
  CURAND_ORDERING_PSEUDO_BEST = 100,
  CURAND_ORDERING_PSEUDO_DEFAULT = 101,
  CURAND_ORDERING_PSEUDO_SEEDED = 102,
  CURAND_ORDERING_PSEUDO_LEGACY = 103,
  CURAND_ORDERING_PSEUDO_DYNAMIC = 104,
  CURAND_ORDERING_QUASI_DEFAULT = 201
} curandOrdering_t;

typedef enum curandDirectionVectorSet {
  CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6 = 102,
  CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103,
  CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6 = 104
} curandDirectionVectorSet_t;

typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
typedef struct curandGenerator_st* curandGenerator_t;
typedef struct curandDiscreteDistribution_st* curandDiscreteDistribution_t;

__HEDDLE_API curandStatus_t curandGetVersion(int* version);
__HEDDLE_API curandStatus_t curandGetProperty(libraryPropertyType type, int* value);

/* A host generator gives the same numbers in host memory, before each call returns. */
__HEDDLE_API curandStatus_t curandCreateGenerator(curandGenerator_t* generator,
                                                  curandRngType_t type);
__HEDDLE_API curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator,
                                                      curandRngType_t type);
__HEDDLE_API curandStatus_t curandDestroyGenerator(curandGenerator_t generator);

__HEDDLE_API curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream);
__HEDDLE_API curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                               unsigned long long seed);
__HEDDLE_API curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator,
                                                     unsigned long long offset);
__HEDDLE_API curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator,
                                                       curandOrdering_t ordering);
__HEDDLE_API curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                                    unsigned dimensions);
__HEDDLE_API curandStatus_t curandGenerateSeeds(curandGenerator_t generator);

__HEDDLE_API curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output,
                                           size_t count);
__HEDDLE_API curandStatus_t curandGenerateLongLong(curandGenerator_t generator,
                                                   unsigned long long* output, size_t count);
__HEDDLE_API curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output,
                                                  size_t count);
__HEDDLE_API curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output,
                                                        size_t count);
__HEDDLE_API curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output,
                                                 size_t count, float mean, float deviation);
__HEDDLE_API curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output,
                                                       size_t count, double mean, double deviation);
__HEDDLE_API curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output,
                                                    size_t count, float mean, float deviation);
__HEDDLE_API curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator,
                                                          double* output, size_t count, double mean,
                                                          double deviation);
__HEDDLE_API curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* output,
                                                  size_t count, double lambda);

/* For the device API. The tables are in host memory, with one entry for each dimension. */
__HEDDLE_API curandStatus_t
curandCreatePoissonDistribution(double lambda, curandDiscreteDistribution_t* distribution);
__HEDDLE_API curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution);
__HEDDLE_API curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                                        curandDirectionVectorSet_t set);
__HEDDLE_API curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                                        curandDirectionVectorSet_t set);
__HEDDLE_API curandStatus_t curandGetScrambleConstants32(unsigned** constants);
__HEDDLE_API curandStatus_t curandGetScrambleConstants64(unsigned long long** constants);

#endif
