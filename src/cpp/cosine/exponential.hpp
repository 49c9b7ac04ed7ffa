// The tile engine's third consumer: turn a tile into kernel values and accumulate weighted sums.
//
// The kernel is 2^(tile entry + row bias + column bias + row coordinates . column coordinates).
// The coordinates are few, so they can change without the costly dot products being redone.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cosine/tile.hpp"

namespace affectcore::cosine {

// A stored cosine is a 16-bit multiple of 1 / kCosineSteps.
constexpr float kCosineSteps = 32767;

// The tile is `factor` times `floats` if there are any, or else the sum of the scaled stored tiles.
struct Exponents {
  const float* floats;
  float factor;
  const std::int16_t* const* stored;
  const float* scales;
  std::size_t stored_count;
};

// One block of points. Each array is a run of kBlock values for every coordinate or output.
struct Side {
  const float* bias;
  const float* coordinates;
  const float* weights;  // Zero past the block's last point.
  float* sums;
};

struct ExponentialKernels {
  // Adds the columns' weights, times the kernel, to the rows' sums; and the other way round if the
  // columns have sums. On a diagonal tile, a point does not count for itself.
  void (*accumulate)(const Exponents& tile, std::size_t rows, const Side& of_rows,
                     const Side& of_columns, std::size_t coordinates, std::size_t outputs,
                     bool diagonal);
  void (*narrow)(const float* cosines, std::int16_t* stored);
};

AFFECTCORE_KERNEL(const ExponentialKernels& exponential_kernels())

}  // namespace affectcore::cosine
