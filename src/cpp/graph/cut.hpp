// The signed normalised cut of a partition, and a local search that lowers it.
#pragma once

#include "graph/sparse.hpp"
#include "parallel.hpp"

namespace affectcore::graph {

// The sum over clusters A of (cut(A, rest) + 2 links-(A, A)) / vol(A). One without edges adds 0.
double signed_cut(Sparse<double> graph, const std::int64_t* labels, std::size_t clusters);

// Moves one word at a time to a neighbour's cluster while that lowers the cut, emptying no cluster.
// The graph must be symmetric.
void lower_cut(Run& run, Sparse<double> graph, std::int64_t* labels, std::size_t clusters);

}  // namespace affectcore::graph
