// The tile engine: dot products of a block of rows with a block of packed columns.
//
// One set of vectors is packed once into panels, a few vectors interleaved, and the
// other streams past it a block at a time. Each tile stays in cache for its consumer, which
// stores it (similarity.cpp), keeps the best (nearest.cpp) or applies a kernel function and
// accumulates (kernel_sums.cpp).
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace affectcore::cosine {

// Rows and columns in a tile: a multiple of every instruction set's register block.
constexpr std::size_t kBlock = 192;
constexpr std::size_t kTile = kBlock * kBlock;

// A view of a C-ordered matrix.
struct Rows {
  const float* data;
  std::size_t count;
  std::size_t dim;
};

// Kernels may read and write up to kBlock rows and columns, whatever the counts that they are
// given.
struct FloatKernels {
  std::size_t panel_width;
  // Scales to unit length. Gives the length: 0 for a zero vector, NaN if a value is not finite.
  double (*normalize)(const float* vector, std::size_t dim, float* unit);
  // From the lengths that `normalize` gives. NaN for a zero vector. Symmetric to the last bit.
  float (*cosine)(const float* a, const float* b, std::size_t dim, double lengths_product);
  // Each row's cosine with a unit vector, to rounding; infinity where that needs more care.
  void (*scan)(const float* unit, Rows rows, float* bounds);
  // tile[r * kBlock + c] = row r . column c
  void (*multiply)(Rows rows, const float* panels, std::size_t columns, float* tile);
  // Lists the places in the tile that reach their row's floor, or else their column's.
  std::size_t (*reaching)(const float* tile, std::size_t rows, std::size_t columns,
                          const float* floors, bool by_column, std::uint16_t* places);
  // Lists about `wanted` columns, kBlock at most, with high values in a row of adjacent tiles.
  std::size_t (*leading)(const float* row, std::size_t tiles, std::size_t wanted,
                         std::uint16_t* columns);
};

// Longer vectors are screened in floats.
constexpr std::size_t kMaxByteDim = 8192;

// A unit vector is `scale` times its bytes, give or take a vector of length `error`.
struct Rounding {
  float scale[kBlock];
  float error[kBlock];
};

// Null where the instruction set multiplies bytes no faster than floats.
struct ByteKernels {
  // Added to the rows' bytes, for instructions that need one side unsigned.
  int row_offset;
  // Writes `dim` bytes, plus `offset`, and entry `index` of `rounding`.
  void (*quantize)(const float* unit, std::size_t dim, int offset, std::uint8_t* bytes,
                   Rounding& rounding, std::size_t index);
  // Fills the tile with upper bounds on the cosines. Bytes go in `groups` of four.
  void (*bound)(const std::uint8_t* rows, std::size_t count, const Rounding& of_rows,
                const std::uint8_t* panels, std::size_t columns, const Rounding& of_columns,
                std::size_t groups, float* tile);
};

AFFECTCORE_KERNEL(const FloatKernels& float_kernels())
AFFECTCORE_KERNEL(const ByteKernels* byte_kernels())

}  // namespace affectcore::cosine
