#include "stepwise/kernels.hpp"

#include "simd/lanes.hpp"

namespace affectcore::stepwise::AFFECTCORE_ISA {
namespace {

using namespace simd::AFFECTCORE_ISA;
using std::size_t;

constexpr size_t kWidth = kVectorBytes / sizeof(double);

template <class T>
Doubles widened(const T* from) {
  Doubles lanes;
#pragma GCC unroll 8
  for (size_t lane = 0; lane < kWidth; ++lane) lanes[lane] = from[lane];
  return lanes;
}

template <class T>
void centre(const T* __restrict values, const double* __restrict shift, double scale, size_t count,
            double* __restrict out) {
  for (size_t i = 0; i < count; ++i) out[i] = scale * (values[i] - shift[i]);
}

template <bool kWithSquares>
void add_group(ScaledRows group, size_t width, double* __restrict sums,
               double* __restrict squares) {
  for (size_t i = 0; i < width; ++i) {
#pragma GCC unroll 4
    for (size_t r = 0; r < ScaledRows::kCount; ++r) {
      const double value = group.rows[r][i];
      sums[i] += group.scales[r] * value;
      if constexpr (kWithSquares) squares[i] += value * value;
    }
  }
}

constexpr size_t kRows = 3, kTargets = 3;

// Tiles at an edge repeat the last row or target, so every estimate takes the same arithmetic.
template <class T>
void estimate_tile(const LinearModels& models, size_t target, const T* x, size_t rows,
                   double* out) {
  const size_t terms = models.terms, targets = models.targets - target;
  const T* row[kRows];
  const double* weights[kTargets];
  for (size_t r = 0; r < kRows; ++r) row[r] = x + (r < rows ? r : rows - 1) * terms;
  for (size_t t = 0; t < kTargets; ++t) {
    weights[t] = models.coefficients + (target + (t < targets ? t : targets - 1)) * terms;
  }
  Doubles sums[kRows][kTargets] = {};
  size_t whole = 0;
  for (; whole + kWidth <= terms; whole += kWidth) {
    // Several short streams at once defeat the hardware's prefetcher.
    __builtin_prefetch(x + 2 * kRows * terms + kRows * whole);
#pragma GCC unroll 4
    for (size_t r = 0; r < kRows; ++r) {
      const Doubles values = widened(row[r] + whole);
#pragma GCC unroll 4
      for (size_t t = 0; t < kTargets; ++t) {
        sums[r][t] += values * load<Doubles>(weights[t] + whole);
      }
    }
  }
  double lanes[kRows][kTargets][kWidth];
#pragma GCC unroll 4
  for (size_t r = 0; r < kRows; ++r) {
#pragma GCC unroll 4
    for (size_t t = 0; t < kTargets; ++t) store(lanes[r][t], sums[r][t]);
  }
  for (size_t r = 0; r < kRows && r < rows; ++r) {
    for (size_t t = 0; t < kTargets && t < targets; ++t) {
      double total = models.intercepts[target + t];
      for (size_t lane = 0; lane < kWidth; ++lane) total += lanes[r][t][lane];
      for (size_t i = whole; i < terms; ++i) total += row[r][i] * weights[t][i];
      out[r * models.targets + target + t] = total;
    }
  }
}

template <class T>
void estimate(const LinearModels& models, const T* x, size_t rows, double* out) {
  for (size_t row = 0; row < rows; row += kRows) {
    for (size_t target = 0; target < models.targets; target += kTargets) {
      estimate_tile(models, target, x + row * models.terms, rows - row, out + row * models.targets);
    }
  }
}

}  // namespace

void centre_floats(const float* values, const double* shift, double scale, size_t count,
                   double* out) {
  centre(values, shift, scale, count, out);
}

void centre_doubles(const double* values, const double* shift, double scale, size_t count,
                    double* out) {
  centre(values, shift, scale, count, out);
}

void rotate(double* __restrict upper, double* __restrict lower, size_t count, double c, double s) {
  for (size_t i = 0; i < count; ++i) {
    const double above = upper[i], below = lower[i];
    upper[i] = c * above + s * below;
    lower[i] = c * below - s * above;
  }
}

void add_rows(const ScaledRows& group, size_t width, double* sums, double* squares) {
  squares ? add_group<true>(group, width, sums, squares) : add_group<false>(group, width, sums, {});
}

void estimate_floats(const LinearModels& models, const float* x, size_t rows, double* out) {
  estimate(models, x, rows, out);
}

void estimate_doubles(const LinearModels& models, const double* x, size_t rows, double* out) {
  estimate(models, x, rows, out);
}

}  // namespace affectcore::stepwise::AFFECTCORE_ISA
