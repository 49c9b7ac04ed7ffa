// The vector types of the instruction set being compiled. For *.simd.cpp files only.
#pragma once

#include <cstddef>
#include <cstdint>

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
  float part[kLanes];
  store(part, lanes);
#pragma GCC unroll 4
  for (std::size_t half = kLanes / 2; half > 0; half /= 2) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < half; ++lane) part[lane] += part[lane + half];
  }
  return part[0];
}

}  // namespace affectcore::simd::AFFECTCORE_ISA
