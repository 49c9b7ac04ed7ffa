#include "graph/product.hpp"

#include <cstring>
#include <memory>

#include "graph/panel.hpp"

namespace affectcore::graph {
namespace {

struct alignas(64) PanelRow {
  float values[kPanelWidth];
};

}  // namespace

void chebyshev_product(Run& run, Sparse<float> matrix, const float* coefficients, std::size_t terms,
                       const float* block, std::size_t width, float* result) {
  const std::size_t rows = matrix.rows, panels = ceil_div(width, kPanelWidth);
  if (rows == 0) return;
  const auto step = AFFECTCORE_DISPATCH(clenshaw_step);
  std::vector<std::vector<PanelRow>> scratch(run.threads());
  std::atomic<bool> cancelled{false};

  parallel_for(run, panels, [&](std::size_t panel, std::size_t worker) {
    const std::size_t first = panel * kPanelWidth;
    const std::size_t bytes = std::min(kPanelWidth, width - first) * sizeof(float);
    scratch[worker].assign(3 * rows, PanelRow{});
    float* const input = reinterpret_cast<float*>(scratch[worker].data());
    float* newer = input + rows * kPanelWidth;
    float* older = newer + rows * kPanelWidth;
    for (std::size_t row = 0; row < rows; ++row) {
      std::memcpy(input + row * kPanelWidth, block + row * width + first, bytes);
    }
    const float highest = coefficients[terms - 1];
    for (std::size_t at = 0; at < rows * kPanelWidth; ++at) newer[at] = highest * input[at];

    for (std::size_t term = terms - 1; term-- > 0 && !cancelled;) {
      step(matrix, term > 0 ? 2 : 1, coefficients[term], input, newer, older);
      std::swap(newer, older);
      // On a large graph one panel takes too long to leave Ctrl-C until its end.
      try {
        if (worker == 0) run.poll(static_cast<double>(panel) / static_cast<double>(panels));
      } catch (...) {
        cancelled = true;
        throw;
      }
    }
    for (std::size_t row = 0; row < rows; ++row) {
      std::memcpy(result + row * width + first, newer + row * kPanelWidth, bytes);
    }
  });
}

}  // namespace affectcore::graph
