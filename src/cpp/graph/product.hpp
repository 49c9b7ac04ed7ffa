// Polynomials of a sparse matrix, applied to a dense block.
#pragma once

#include "graph/sparse.hpp"
#include "parallel.hpp"

namespace affectcore::graph {

// result = sum over k of coefficients[k] * T_k(matrix) * block, with T_k the Chebyshev polynomials;
// {0, 1} gives the plain product. The matrix is square; block and result are stored by rows.
//
// A thread takes a narrow panel of columns through every term while it is in cache, so the block
// crosses main memory once, whatever the degree, and the result is the same on any thread count.
void chebyshev_product(Run& run, Sparse<float> matrix, const float* coefficients, std::size_t terms,
                       const float* block, std::size_t width, float* result);

}  // namespace affectcore::graph
