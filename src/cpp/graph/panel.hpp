// The sparse-times-block kernel. A panel is kPanelWidth columns of a block, stored by rows.
#pragma once

#include "graph/sparse.hpp"
#include "simd/dispatch.hpp"

namespace affectcore::graph {

constexpr std::size_t kPanelWidth = 32;

// One step of Clenshaw's recurrence, on panels:
// older = scale * matrix * newer - older + coefficient * input.
AFFECTCORE_KERNEL(void clenshaw_step(const Sparse<float>& matrix, float scale, float coefficient,
                                     const float* input, const float* newer, float* older))

}  // namespace affectcore::graph
