// The vector types of the instruction set being compiled. For *.simd.cpp files only.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace affectcore::simd::AFFECTCORE_ISA {

#if defined(__AVX512F__)
constexpr std::size_t kVectorBytes = 64, kRegisters = 32;
#elif defined(__AVX2__)
constexpr std::size_t kVectorBytes = 32, kRegisters = 16;
#elif defined(__aarch64__)
constexpr std::size_t kVectorBytes = 16, kRegisters = 32;
#else
constexpr std::size_t kVectorBytes = 16, kRegisters = 16;
#endif

constexpr std::size_t kLanes = kVectorBytes / sizeof(float);

using Floats = float __attribute__((vector_size(kVectorBytes)));
using Doubles = double __attribute__((vector_size(kVectorBytes)));
using Ints = std::int32_t __attribute__((vector_size(kVectorBytes)));

template <class Vector = Floats>
inline Vector load(const void* from) {
  Vector lanes;
  __builtin_memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

template <class Vector>
inline void store(void* to, Vector lanes) {
  __builtin_memcpy(to, &lanes, sizeof lanes);
}

// Subtracting zero, unlike adding it, compiles to a plain broadcast.
inline Floats splat(float value) { return value - Floats{}; }

inline float sum(Floats lanes) {
  using Four = float __attribute__((vector_size(16)));
  Four parts[kLanes / 4];
  store(parts, lanes);
  for (std::size_t part = 1; part < kLanes / 4; ++part) parts[0] += parts[part];
  return (parts[0][0] + parts[0][2]) + (parts[0][1] + parts[0][3]);
}

// The last count % kLanes of `count` values, in any lanes, and zeros in the others.
inline Floats load_tail(const float* values, std::size_t count) {
  if (count < kLanes) {
    Floats lanes{};
    __builtin_memcpy(&lanes, values, count * sizeof(float));
    return lanes;
  }
  static constexpr std::int32_t kLaneNumbers[] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                  8, 9, 10, 11, 12, 13, 14, 15};
  const Ints keep = load<Ints>(kLaneNumbers) >= static_cast<std::int32_t>(kLanes - count % kLanes);
  return (Floats)(load<Ints>(values + count - kLanes) & keep);
}

inline float dot(const float* a, const float* b, std::size_t count) {
  Floats sums[4] = {};
  std::size_t i = 0;
  for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
#pragma GCC unroll 4
    for (std::size_t s = 0; s < 4; ++s)
      sums[s] += load(a + i + s * kLanes) * load(b + i + s * kLanes);
  }
  for (; i + kLanes <= count; i += kLanes) sums[0] += load(a + i) * load(b + i);
  if (count % kLanes) sums[1] += load_tail(a, count) * load_tail(b, count);
  return sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

inline Floats larger(Floats a, Floats b) {
#if defined(__AVX512F__)
  return _mm512_maskz_max_ps(0xffff, a, b);
#elif defined(__AVX2__)
  return _mm256_max_ps(a, b);
#elif defined(__x86_64__)
  return _mm_max_ps(a, b);
#else
  return vmaxq_f32(a, b);
#endif
}

// A bit for each lane in which a >= b.
inline std::uint64_t at_least(Floats a, Floats b) {
#if defined(__AVX512F__)
  return _mm512_cmp_ps_mask(a, b, _CMP_GE_OQ);
#elif defined(__AVX2__)
  return static_cast<unsigned>(_mm256_movemask_ps((__m256)(a >= b)));
#elif defined(__x86_64__)
  return static_cast<unsigned>(_mm_movemask_ps((__m128)(a >= b)));
#else
  const Ints bits = (a >= b) & Ints{1, 2, 4, 8};
  return static_cast<unsigned>(bits[0] + bits[1] + bits[2] + bits[3]);
#endif
}

}  // namespace affectcore::simd::AFFECTCORE_ISA
