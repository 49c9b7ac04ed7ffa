// From neighbour lists to the signed Laplacian of Sedoc et al. (2017).
#pragma once

#include <vector>

#include "graph/sparse.hpp"

namespace affectcore::graph {

struct OwnedSparse {
  std::vector<std::int64_t> starts{0};
  std::vector<std::int32_t> columns;
  std::vector<double> values;

  void add(std::int32_t column, double value) {
    columns.push_back(column);
    values.push_back(value);
  }
  void end_row() { starts.push_back(static_cast<std::int64_t>(columns.size())); }
};

// Joins two words if either lists the other with a positive similarity. Each word has `listed`
// neighbours, -1 standing for none. Columns come out sorted.
OwnedSparse symmetric_graph(const std::int64_t* neighbours, const float* similarities,
                            std::size_t words, std::size_t listed);

// weight = similarity * (1 + beta * t * t'), where beta depends on the sign of t * t'.
void signed_weights(Sparse<double> similarities, const double* row_scores,
                    const double* column_scores, double beta_plus, double beta_minus,
                    double* weights);

// Whether it is exactly symmetric, with sorted, distinct columns and finite weights other than 0.
bool is_tidy(Sparse<double> graph);

// Row sums of absolute weights.
std::vector<double> degrees(Sparse<double> graph);

// D - W, or D^-1/2 (D - W) D^-1/2. The row of a word without edges is empty.
// The graph's columns must be sorted and distinct.
OwnedSparse laplacian(Sparse<double> graph, bool normalized);

}  // namespace affectcore::graph
