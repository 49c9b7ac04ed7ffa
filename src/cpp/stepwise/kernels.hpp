// The inner loops of the linear methods, built per instruction set.
#pragma once

#include <cstddef>

#include "simd/dispatch.hpp"

namespace affectcore::stepwise {

// out = scale * (values - shift)
AFFECTCORE_KERNEL(void centre_floats(const float* values, const double* shift, double scale,
                                     std::size_t count, double* out))
AFFECTCORE_KERNEL(void centre_doubles(const double* values, const double* shift, double scale,
                                      std::size_t count, double* out))

// (upper, lower) = (c * upper + s * lower, c * lower - s * upper)
AFFECTCORE_KERNEL(void rotate(double* upper, double* lower, std::size_t count, double c, double s))

// Rows are summed several at a time, as storing the sums costs more than the arithmetic.
struct ScaledRows {
  static constexpr std::size_t kCount = 4;
  const double* rows[kCount];
  double scales[kCount];
};

// For each row, sums += scale * row; and squares += row * row, unless `squares` is null.
AFFECTCORE_KERNEL(void add_rows(const ScaledRows& group, std::size_t width, double* sums,
                                double* squares))

// A linear model for each of several targets.
struct LinearModels {
  const double* coefficients;  // targets x terms
  const double* intercepts;
  std::size_t targets, terms;
};

// Writes rows x targets estimates, summed in float64. A row's do not depend on the other rows.
AFFECTCORE_KERNEL(void estimate_floats(const LinearModels& models, const float* x, std::size_t rows,
                                       double* out))
AFFECTCORE_KERNEL(void estimate_doubles(const LinearModels& models, const double* x,
                                        std::size_t rows, double* out))

}  // namespace affectcore::stepwise
