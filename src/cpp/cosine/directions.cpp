#include <functional>

#include "cosine/blocks.hpp"
#include "cosine/cosine.hpp"

namespace affectcore::cosine {

void directions(Run& run, Rows rows, const float* centre, float* out) {
  const std::size_t step = ceil_div(1 << 19, rows.dim);
  parallel_for(run, ceil_div(rows.count, step), [&](std::size_t chunk, std::size_t) {
    for (std::size_t row = chunk * step; row < std::min((chunk + 1) * step, rows.count); ++row) {
      float* const offset = out + row * rows.dim;
      std::transform(row_of(rows, row), row_of(rows, row + 1), centre, offset, std::minus<>());
      normalized({offset, 1, rows.dim}, offset);
    }
  });
}

}  // namespace affectcore::cosine
