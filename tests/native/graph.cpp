#include "check.hpp"
#include "graph/product.hpp"

namespace affectcore::check {
namespace {

const Check chebyshev("Chebyshev polynomials of a sparse matrix", [](Run& run) {
  constexpr size_t kRows = 203;
  std::vector<std::int64_t> starts{0};
  std::vector<std::int32_t> columns;
  for (size_t row = 0; row < kRows; ++row) {
    for (size_t i = 0; i < row % 12; ++i) {
      columns.push_back(static_cast<std::int32_t>((row * 7 + i * 13) % kRows));
    }
    starts.push_back(static_cast<std::int64_t>(columns.size()));
  }
  auto values = random_values<float>(columns.size(), 1);
  for (float& value : values) value /= 6;
  const graph::Sparse<float> matrix{kRows, starts.data(), columns.data(), values.data()};

  for (const auto& [width, terms] : {std::pair<size_t, size_t>{1, 2}, {32, 1}, {229, 9}}) {
    const auto block = random_values<float>(kRows * width, 2);
    const auto coefficients = random_values<float>(terms, 3);
    std::vector<float> found(block.size());
    graph::chebyshev_product(run, matrix, coefficients.data(), terms, block.data(), width,
                             found.data());

    std::vector<double> older(block.size()), newer(block.begin(), block.end()), sum(block.size());
    for (size_t term = 0; term < terms; ++term) {
      for (size_t at = 0; at < block.size(); ++at) {
        sum[at] += coefficients[term] * newer[at];
        double product = 0;
        for (auto entry = starts[at / width]; entry < starts[at / width + 1]; ++entry) {
          product += values[entry] * newer[columns[entry] * width + at % width];
        }
        older[at] = (term == 0 ? 1 : 2) * product - older[at];
      }
      std::swap(older, newer);
    }
    for (size_t at = 0; at < sum.size(); ++at) expect_near(found[at], sum[at], 1e-4, "a cell");
  }
});

}  // namespace
}  // namespace affectcore::check
