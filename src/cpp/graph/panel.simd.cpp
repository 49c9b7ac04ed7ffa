#include "graph/panel.hpp"

#include "simd/lanes.hpp"

namespace affectcore::graph::AFFECTCORE_ISA {

using namespace simd::AFFECTCORE_ISA;

void clenshaw_step(const Sparse<float>& matrix, float scale, float coefficient, const float* input,
                   const float* newer, float* older) {
  constexpr std::size_t kVectors = kPanelWidth / kLanes;
  const std::int32_t* const columns = matrix.columns;
  const float* const values = matrix.values;
  constexpr std::int64_t kAhead = 16;
  const std::int64_t last = matrix.starts[matrix.rows];
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    Floats sums[kVectors] = {};
    for (auto at = matrix.starts[row], end = matrix.starts[row + 1]; at < end; ++at) {
      // Rows are short, so a mispredicted loop end would otherwise stall the loads that follow.
      const auto soon = static_cast<std::size_t>(columns[at + kAhead < last ? at + kAhead : at]);
      const float* const ahead = newer + soon * kPanelWidth;
      __builtin_prefetch(ahead);
      __builtin_prefetch(ahead + kPanelWidth / 2);
      const Floats weight = splat(values[at]);
      const float* const source = newer + static_cast<std::size_t>(columns[at]) * kPanelWidth;
#pragma GCC unroll 8
      for (std::size_t part = 0; part < kVectors; ++part) {
        sums[part] += weight * load(source + part * kLanes);
      }
    }
#pragma GCC unroll 8
    for (std::size_t part = 0; part < kVectors; ++part) {
      const std::size_t at = row * kPanelWidth + part * kLanes;
      store(older + at, scale * sums[part] + (coefficient * load(input + at) - load(older + at)));
    }
  }
}

}  // namespace affectcore::graph::AFFECTCORE_ISA
