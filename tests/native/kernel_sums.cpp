#include "cosine/kernel_sums.hpp"

#include <numeric>

#include "check.hpp"

namespace affectcore::check {
namespace {

constexpr size_t kPoints = 601, kDim = 19;

struct Matrix {
  size_t count, dim;
  std::vector<float> values;

  Matrix(size_t rows, size_t columns, unsigned seed)
      : count(rows), dim(columns), values(random_values<float>(rows * columns, seed)) {}

  operator cosine::Rows() const { return {values.data(), count, dim}; }
  const float* operator[](size_t row) const { return values.data() + row * dim; }
};

double dot(const float* a, const float* b) { return std::inner_product(a, a + kDim, b, 0.0); }

Matrix of_length(double length, size_t rows, unsigned seed) {
  Matrix matrix(rows, kDim, seed);
  for (size_t row = 0; row < rows; ++row) {
    const auto scale = static_cast<float>(length / std::sqrt(dot(matrix[row], matrix[row])));
    for (size_t i = 0; i < kDim; ++i) matrix.values[row * kDim + i] *= scale;
  }
  return matrix;
}

template <class T>
double squared_distance(const T* a, const float* b, size_t dim) {
  double total = 0;
  for (size_t i = 0; i < dim; ++i) total += (a[i] - b[i]) * (a[i] - b[i]);
  return total;
}

// Adds up kernel(j) * weights[j] over the points.
template <class Kernel>
std::vector<double> weighted(const Matrix& weights, Kernel&& kernel) {
  std::vector<double> sums(weights.dim);
  for (size_t j = 0; j < kPoints; ++j) {
    const double value = kernel(j);
    for (size_t k = 0; k < weights.dim; ++k) sums[k] += value * weights[j][k];
  }
  return sums;
}

void expect_row(const float* found, const std::vector<double>& expected, const char* what) {
  for (const double value : expected) expect_near(*found++, value, 1e-3, what);
}

const Check products("the Gaussian process's kernel product", [](Run& run) {
  const Matrix one = of_length(1, kPoints, 1), two = of_length(1, kPoints, 2);
  std::vector<std::int16_t> first(cosine::stored_size(kPoints)), second(first.size());
  cosine::store_cosines(run, one, first.data());
  cosine::store_cosines(run, two, second.data());
  for (const size_t width : {0, 5}) {
    const Matrix places(kPoints, width, 3), weights(kPoints, width + 1, 4);
    std::vector<float> sums(weights.values.size());
    // With coordinates, the first block only takes, and some of the other points only give.
    std::vector<std::uint8_t> roles(kPoints, cosine::kGives | cosine::kTakes);
    for (size_t i = 0; width && i < kPoints; ++i) {
      if (i < cosine::kBlock || i % 4 == 0)
        roles[i] = i < cosine::kBlock ? cosine::kTakes : cosine::kGives;
    }
    cosine::kernel_product(run, {{first.data(), 1.5f}, {second.data(), 0.5f}}, places, weights,
                           roles.data(), sums.data());
    for (size_t i = 0; i < kPoints; i += 3) {
      const auto kernel = [&](size_t j) {
        if (!(roles[i] & cosine::kTakes) || !(roles[j] & cosine::kGives)) return 0.0;
        const double views = 1.5 * dot(one[i], one[j]) + 0.5 * dot(two[i], two[j]) - 2;
        return i == j ? 0 : std::exp(views - squared_distance(places[i], places[j], width));
      };
      expect_row(&sums[i * weights.dim], weighted(weights, kernel), "a sum");
    }
  }
});

const Check predictions("the Gaussian process's prediction", [](Run& run) {
  constexpr size_t kQueries = 149, kWidth = 3;
  constexpr float kGamma = 3, kPower = 2;
  const Matrix points = of_length(1, kPoints, 5), queries = of_length(kGamma, kQueries, 6);
  const Matrix first(kPoints, kWidth, 7), places(kPoints, kWidth, 8), second(kPoints, 2, 9);
  const Matrix members(kPoints, 1, 10), offsets(kQueries, kWidth, 11);
  std::vector<float> sums(kQueries * second.dim), masses(kQueries);
  cosine::predict(run, {points, kGamma, first, places, second, members, kPower}, queries, offsets,
                  sums.data(), masses.data());
  for (size_t i = 0; i < kQueries; ++i) {
    const auto plain = [&](size_t j) { return std::exp(dot(queries[i], points[j]) - kGamma); };
    auto place = weighted(first, plain);
    for (size_t k = 0; k < kWidth; ++k) place[k] += offsets[i][k];
    const auto placed = [&](size_t j) {
      return plain(j) * std::exp(-squared_distance(place.data(), places[j], kWidth));
    };
    const auto sharp = [&](size_t j) { return std::pow(plain(j), kPower); };
    expect_row(&sums[i * second.dim], weighted(second, placed), "an estimate");
    expect_row(&masses[i], weighted(members, sharp), "a mass");
  }
});

}  // namespace
}  // namespace affectcore::check
