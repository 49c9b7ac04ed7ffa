// The kernels that touch every byte of a vector file. Fields are parted by spaces and tabs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace affectcore::vectors {

AFFECTCORE_KERNEL(std::size_t count_fields(const char* text, std::size_t size))

// Reads every field into `values`. Returns the first that is not a number, or null. The text
// may be looked at up to `readable_end`, and must not be followed there by a digit or a point.
AFFECTCORE_KERNEL(const char* parse_fields(const char* text, std::size_t size,
                                           const char* readable_end, float* values))

// The bits of the largest absolute value among unaligned floats; a NaN is larger than infinity.
AFFECTCORE_KERNEL(std::int32_t largest_magnitude(const void* values, std::size_t count))

}  // namespace affectcore::vectors
