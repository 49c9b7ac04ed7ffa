#include "cosine/blocks.hpp"
#include "cosine/cosine.hpp"

namespace affectcore::cosine {
namespace {

float clamped(float cosine) { return std::min(std::max(cosine, -1.f), 1.f); }

void store_tile(const float* tile, std::size_t rows, std::size_t columns, float* out,
                std::size_t stride) {
  for (std::size_t r = 0; r < rows; ++r) {
    std::transform(tile + r * kBlock, tile + r * kBlock + columns, out + r * stride, clamped);
  }
}

void store_transposed(const float* tile, std::size_t rows, std::size_t columns, float* out,
                      std::size_t stride) {
  for (std::size_t c = 0; c < columns; ++c) {
    for (std::size_t r = 0; r < rows; ++r) out[c * stride + r] = clamped(tile[r * kBlock + c]);
  }
}

}  // namespace

void similarity(Run& run, Rows a, std::optional<Rows> b, float* out) {
  const std::size_t stride = b.value_or(a).count;
  // Packing is worth its cost only if many rows pass the columns.
  const bool swapped = stride > a.count && a.count < 4 * kBlock;
  const Rows rows = swapped ? *b : a, columns = swapped ? a : b.value_or(a);
  for_each_tile(run, rows, columns, !b, [&](auto row, auto column, const float* tile) {
    const std::size_t height = block_of(rows, row).count, width = block_of(columns, column).count;
    if (!swapped) store_tile(tile, height, width, out + (row * stride + column) * kBlock, stride);
    if (swapped || (!b && row != column)) {
      store_transposed(tile, height, width, out + (column * stride + row) * kBlock, stride);
    }
  });
}

}  // namespace affectcore::cosine
