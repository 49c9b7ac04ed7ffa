#include "graph/panel.hpp"

#include "simd/lanes.hpp"

namespace affectcore::graph::AFFECTCORE_ISA {

using namespace simd::AFFECTCORE_ISA;

void clenshaw_step(const Sparse<float>& matrix, float scale, float coefficient, const float* input,
                   const float* newer, float* older) {
  constexpr std::size_t kVectors = kPanelWidth / kLanes;
  const std::int32_t* const columns = matrix.columns;
  const float* const values = matrix.values;
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    Floats sums[kVectors] = {};
    for (auto at = matrix.starts[row], end = matrix.starts[row + 1]; at < end; ++at) {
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
