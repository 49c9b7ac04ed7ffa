// The digits of short numbers, many at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace affectcore::tables {

constexpr std::uint32_t kStepsPerUnit = 10000;
// Beyond this, floats lie more than a step apart.
constexpr std::uint32_t kLimit = 1024;
constexpr std::size_t kRowsPerBlock = 64;
// The `whole` of NaN. That of a negative number is its size plus kNegative.
constexpr std::uint32_t kNegative = kLimit + 1, kMissing = 2 * kNegative;

// A block of one column.
struct Digits {
  std::uint32_t whole[kRowsPerBlock];
  std::uint32_t decimals[kRowsPerBlock];  // Four characters.
  std::uint32_t shown[kRowsPerBlock];     // Characters from the point, without trailing zeros.
};

AFFECTCORE_KERNEL(void float_digits(const float* values, std::size_t count, Digits& digits))
AFFECTCORE_KERNEL(void double_digits(const double* values, std::size_t count, Digits& digits))

}  // namespace affectcore::tables
