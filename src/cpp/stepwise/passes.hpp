// The passes over the rows: two that summarise them for fitting, and one that predicts.
// T is float or double. Each reads the rows in place and computes in float64.
#pragma once

#include <cstddef>
#include <cstdint>

#include "blas.hpp"
#include "parallel.hpp"
#include "stepwise/kernels.hpp"

namespace affectcore::stepwise {

// The matrix A whose rows are sqrt(weight) * [1, x - shift, y - shift], for the chosen rows.
template <class T>
struct Rows {
  const T* x;
  const double* y;
  const double* weights;
  const double* shift;  // terms + targets
  const std::int64_t* chosen;
  std::size_t count, terms, targets;

  std::size_t width() const { return 1 + terms + targets; }
};

// Both fill the upper triangle of a column-major width x width matrix, and zero the rest.
// A'A is the quicker; the R of A = QR keeps its precision when columns are nearly collinear.
template <class T>
void cross_products(Run& run, const Blas& blas, const Rows<T>& rows, double* out);
template <class T>
void householder_triangle(Run& run, const Blas& blas, const Rows<T>& rows, double* out);

template <class T>
void estimate(Run& run, const LinearModels& models, const T* x, std::size_t rows, double* out);

}  // namespace affectcore::stepwise
