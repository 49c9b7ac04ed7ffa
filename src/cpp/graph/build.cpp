#include "graph/build.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace affectcore::graph {

OwnedSparse symmetric_graph(const std::int64_t* neighbours, const float* similarities,
                            std::size_t words, std::size_t listed) {
  const auto each_direction = [&](auto&& visit) {
    for (std::size_t word = 0; word < words; ++word) {
      for (std::size_t at = word * listed; at < (word + 1) * listed; ++at) {
        const auto other = static_cast<std::size_t>(neighbours[at]);
        if (neighbours[at] < 0 || other == word || !(similarities[at] > 0)) continue;
        visit(word, other, similarities[at]);
        visit(other, word, similarities[at]);
      }
    }
  };
  std::vector<std::size_t> ends(words + 1);
  each_direction([&](std::size_t from, std::size_t, float) { ++ends[from + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::pair<std::int32_t, float>> edges(ends.back());
  each_direction([&](std::size_t from, std::size_t to, float similarity) {
    edges[ends[from]++] = {static_cast<std::int32_t>(to), similarity};
  });

  OwnedSparse graph;
  auto* first = edges.data();
  for (std::size_t word = 0; word < words; ++word) {
    auto* const last = edges.data() + ends[word];
    // Mutual neighbours appear twice, perhaps rounded differently; both rows keep the lower value.
    std::sort(first, last);
    for (auto* edge = first; edge != last; ++edge) {
      if (edge == first || edge->first != edge[-1].first) graph.add(edge->first, edge->second);
    }
    graph.end_row();
    first = last;
  }
  return graph;
}

void signed_weights(Sparse<double> similarities, const double* row_scores,
                    const double* column_scores, double beta_plus, double beta_minus,
                    double* weights) {
  for (std::size_t row = 0; row < similarities.rows; ++row) {
    for (auto at = similarities.starts[row]; at < similarities.starts[row + 1]; ++at) {
      const double agreement = row_scores[row] * column_scores[similarities.columns[at]];
      const double beta = agreement > 0 ? beta_plus : beta_minus;
      weights[at] = similarities.values[at] * (1 + beta * agreement);
    }
  }
}

bool is_tidy(Sparse<double> graph) {
  // Going down the rows meets each column's entries in the order in which its own row holds them.
  std::vector<std::int64_t> mirrors(graph.starts, graph.starts + graph.rows);
  for (std::size_t row = 0; row < graph.rows; ++row) {
    std::int32_t previous = -1;
    for (auto at = graph.starts[row]; at < graph.starts[row + 1]; ++at) {
      const std::int32_t column = graph.columns[at];
      const double value = graph.values[at];
      if (std::exchange(previous, column) >= column || value == 0 || !std::isfinite(value))
        return false;
      const std::int64_t mirror = mirrors[column]++;
      if (mirror == graph.starts[column + 1] || graph.values[mirror] != value ||
          static_cast<std::size_t>(graph.columns[mirror]) != row) {
        return false;
      }
    }
  }
  return true;
}

std::vector<double> degrees(Sparse<double> graph) {
  std::vector<double> sums(graph.rows);
  for (std::size_t row = 0; row < graph.rows; ++row) {
    for (auto at = graph.starts[row]; at < graph.starts[row + 1]; ++at) {
      sums[row] += std::abs(graph.values[at]);
    }
  }
  return sums;
}

OwnedSparse laplacian(Sparse<double> graph, bool normalized) {
  const std::vector<double> degree = degrees(graph);
  std::vector<double> scale(graph.rows, 1);
  for (std::size_t row = 0; normalized && row < graph.rows; ++row) {
    scale[row] = degree[row] > 0 ? 1 / std::sqrt(degree[row]) : 0;
  }
  OwnedSparse result;
  const auto most = static_cast<std::size_t>(graph.starts[graph.rows]) + graph.rows;
  result.columns.reserve(most);
  result.values.reserve(most);
  for (std::size_t row = 0; row < graph.rows; ++row) {
    const auto self = static_cast<std::int32_t>(row);
    auto at = graph.starts[row];
    const auto end = graph.starts[row + 1];
    const auto scaled = [&] { return graph.values[at] * (scale[row] * scale[graph.columns[at]]); };
    if (degree[row] > 0) {
      for (; at < end && graph.columns[at] < self; ++at) result.add(graph.columns[at], -scaled());
      result.add(self, normalized ? 1 : degree[row]);
      for (; at < end && graph.columns[at] == self; ++at) result.values.back() -= scaled();
      for (; at < end; ++at) result.add(graph.columns[at], -scaled());
    }
    result.end_row();
  }
  return result;
}

}  // namespace affectcore::graph
