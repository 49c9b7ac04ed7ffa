#include "cosine/cosine.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "check.hpp"

namespace affectcore::check {
namespace {

constexpr double kTolerance = 2e-6;

// Random rows with a zero vector, a copy, and a crowd too tight for bytes to tell apart.
struct Set {
  size_t count, dim;
  std::vector<float> values;

  Set(size_t rows, size_t columns, unsigned seed)
      : count(rows), dim(columns), values(random_values<float>(rows * columns, seed)) {
    if (count < 40) return;
    std::fill_n(&values[3 * dim], dim, 0.0f);
    std::copy_n(&values[5 * dim], dim, &values[(count - 1) * dim]);
    for (size_t at = 10 * dim; at < 30 * dim; ++at) values[at] = 1 + values[at] / 50;
  }

  cosine::Rows rows() const { return {values.data(), count, dim}; }
};

// NaN if either is a zero vector.
double plain_cosine(const Set& a, size_t row, const Set& b, size_t column) {
  double product = 0, a_squares = 0, b_squares = 0;
  for (size_t i = 0; i < a.dim; ++i) {
    const double x = a.values[row * a.dim + i], y = b.values[column * b.dim + i];
    product += x * y;
    a_squares += x * x;
    b_squares += y * y;
  }
  return product / std::sqrt(a_squares * b_squares);
}

std::optional<cosine::Rows> unless_same(const Set& a, const Set& b) {
  return &a == &b ? std::nullopt : std::optional(b.rows());
}

void compare_similarity(Run& run, const Set& a, const Set& b) {
  std::vector<float> found(a.count * b.count);
  cosine::similarity(run, a.rows(), unless_same(a, b), found.data());
  for (size_t at = 0; at < found.size(); ++at) {
    const double expected = plain_cosine(a, at / b.count, b, at % b.count);
    expect_near(found[at], std::isnan(expected) ? 0 : expected, kTolerance, "a cosine");
  }
}

void compare_nearest(Run& run, const Set& queries, const Set& corpus, size_t k) {
  std::vector<std::int64_t> indices(queries.count * k);
  std::vector<float> found(indices.size());
  cosine::nearest(run, queries.rows(), unless_same(queries, corpus), k, indices.data(),
                  found.data());
  for (size_t query = 0; query < queries.count; ++query) {
    std::vector<double> best;
    for (size_t row = 0; row < corpus.count; ++row) {
      const double value = plain_cosine(queries, query, corpus, row);
      if (!std::isnan(value) && (&queries != &corpus || row != query)) best.push_back(value);
    }
    const size_t ranked = std::min(k, best.size());
    std::partial_sort(best.begin(), best.begin() + ranked, best.end(), std::greater<>());
    std::set<std::int64_t> seen;
    for (size_t rank = 0, at = query * k; rank < k; ++rank, ++at) {
      expect((indices[at] < 0) == (rank >= ranked), "the gaps are misplaced");
      if (rank >= ranked) continue;
      expect(seen.insert(indices[at]).second, "a neighbour is listed twice");
      expect_near(found[at], best[rank], kTolerance, "a neighbour's similarity");
      expect_near(plain_cosine(queries, query, corpus, indices[at]), best[rank], kTolerance,
                  "the cosine of the row that is named");
    }
  }
}

const Check similarities("cosine similarity", [](Run& run) {
  for (const size_t dim : {1, 7, 16, 51}) {
    const Set many(401, dim, 1), few(53, dim, 2), one(1, dim, 3);
    compare_similarity(run, many, many);
    compare_similarity(run, many, few);
    compare_similarity(run, few, many);
    compare_similarity(run, one, many);
  }
});

const Check centring("directions from a centre", [](Run& run) {
  Set set(9000, 131, 11);
  const std::vector<float> centre(set.values.begin(), set.values.begin() + set.dim);
  std::vector<float> found(set.values.size());
  cosine::directions(run, set.rows(), centre.data(), found.data());
  for (size_t first = 0; first < found.size(); first += set.dim) {
    double squares = 0;
    for (size_t i = 0; i < set.dim; ++i) squares += std::pow(set.values[first + i] -= centre[i], 2);
    for (size_t at = first; at < first + set.dim; ++at) {
      expect_near(found[at], first ? set.values[at] / std::sqrt(squares) : 0, kTolerance,
                  "a value");
    }
  }
});

const Check neighbours("nearest neighbours", [](Run& run) {
  for (const size_t dim : {3, 33, 70}) {
    const Set many(790, dim, 4), few(45, dim, 5), two(2, dim, 6);
    compare_nearest(run, many, many, 5);
    compare_nearest(run, few, many, 10);
    compare_nearest(run, many, few, 50);
    compare_nearest(run, two, many, 3);
  }
  const Set beyond_the_opening(1800, 9, 10);
  compare_nearest(run, beyond_the_opening, beyond_the_opening, 4);
  // Far enough for the floors to rise, so that the byte bounds decide what is looked at.
  compare_nearest(run, Set(41, 130, 7), Set(6000, 130, 8), 2);
  compare_nearest(run, Set(1, 130, 9), Set(6000, 130, 8), 2);
});

}  // namespace
}  // namespace affectcore::check
