#include <algorithm>
#include <numeric>

#include "check.hpp"
#include "stepwise/passes.hpp"
#include "stepwise/search.hpp"

namespace affectcore::check {
namespace {

using namespace stepwise;
using Terms = std::vector<size_t>;

// The one case of dsyrk that the pass uses.
void plain_dsyrk(char*, char*, int* width, int* count, double*, double* a, int*, double*, double* c,
                 int*) {
  for (const double* row = a; row < a + *count * *width; row += *width) {
    for (int j = 0; j < *width; ++j) {
      for (int i = 0; i <= j; ++i) c[j * *width + i] += row[i] * row[j];
    }
  }
}

template <class T>
void compare_passes(Run& run, size_t terms, size_t targets) {
  constexpr size_t kRows = 17'003;
  const auto x = random_values<T>(kRows * terms, 1);
  const auto slopes = random_values<double>(targets * terms, 2);
  const auto shift = random_values<double>(terms + targets, 3);
  std::vector<double> y(kRows * targets);
  estimate(run, {slopes.data(), shift.data(), targets, terms}, x.data(), kRows, y.data());
  for (size_t at = 0; at < y.size(); ++at) {
    const T* row = &x[at / targets * terms];
    const double* weights = &slopes[at % targets * terms];
    expect_near(y[at], std::inner_product(row, row + terms, weights, shift[at % targets]), 1e-12,
                "an estimate");
  }

  std::vector<std::int64_t> chosen;
  for (size_t row = 0; row < kRows; row += 50) chosen.push_back(static_cast<std::int64_t>(row));
  const std::vector<double> weights(kRows, 4);
  const Rows<T> rows{x.data(),      y.data(),      weights.data(), shift.data(),
                     chosen.data(), chosen.size(), terms,          targets};
  std::vector<double> products(rows.width() * rows.width());
  cross_products(run, {plain_dsyrk, nullptr}, rows, products.data());
  for (size_t term = 0; term < terms; ++term) {
    double expected = 0;
    for (const size_t row : chosen) {
      expected += 4 * (x[row * terms + term] - shift[term]) * (y[row * targets] - shift[terms]);
    }
    expect_near(products[(1 + terms) * rows.width() + 1 + term], expected, 1e-8, "a product");
  }
}

const Check passes("linear passes", [](Run& run) {
  compare_passes<float>(run, 67, 4);
  compare_passes<double>(run, 3, 1);
  compare_passes<double>(run, 24, 3);
});

// By Gram-Schmidt, from scratch.
double refitted_aic(const Problem& problem, const Terms& terms) {
  std::vector<std::vector<double>> columns(terms.size());
  for (size_t at = 0; at < terms.size() * problem.rows; ++at) {
    const size_t column = at / problem.rows, row = at % problem.rows;
    columns[column].push_back(problem.x[row * problem.terms + terms[column]]);
  }
  columns.emplace_back(problem.y, problem.y + problem.rows);
  const auto dot = [&](size_t a, size_t b) {
    return std::inner_product(columns[a].begin(), columns[a].end(), columns[b].begin(), 0.0);
  };
  for (size_t done = 0; done < terms.size(); ++done) {
    for (size_t later = done + 1; later < columns.size(); ++later) {
      const double share = dot(done, later) / dot(done, done);
      for (size_t i = 0; i < problem.rows; ++i) columns[later][i] -= share * columns[done][i];
    }
  }
  const double n = static_cast<double>(problem.rows);
  return n * std::log(dot(terms.size(), terms.size()) / n) + 2.0 * columns.size();
}

// Each step adds or drops the one term of `scope` that lowers the criterion most.
Terms refitting_search(const Problem& problem, Terms terms, const Terms& scope, Moves moves) {
  Terms best = terms;
  double lowest = refitted_aic(problem, terms);
  for (const size_t term : scope) {
    Terms changed = terms;
    changed.erase(std::remove(changed.begin(), changed.end(), term), changed.end());
    const bool adding = changed.size() == terms.size();
    if (adding ? !moves.adds : !moves.drops) continue;
    if (adding) changed.push_back(term);
    if (const double aic = refitted_aic(problem, changed); aic < lowest) {
      lowest = aic;
      best = changed;
    }
  }
  return best == terms ? terms : refitting_search(problem, best, scope, moves);
}

const Check searches("stepwise searches", [](Run& run) {
  constexpr size_t kRows = 30, kTerms = 19, kTargets = 5;
  const auto x = random_values<double>(kRows * kTerms, 4);
  const auto y = random_values<double>(kRows * kTargets, 5);
  const std::vector<double> norms(kTerms, 3);
  std::vector<Problem> problems;
  for (size_t target = 0; target < kTargets; ++target) {
    problems.push_back({x.data(), &y[target * kRows], norms.data(), 0, kRows, kTerms});
  }
  Terms all(kTerms);
  std::iota(all.begin(), all.end(), 0);
  for (const Direction direction :
       {Direction::backward, Direction::forward, Direction::both, Direction::backward_forward}) {
    const auto selections = stepwise::select(run, problems, direction, {kRows, 2});
    for (size_t target = 0; target < kTargets; ++target) {
      const Problem& problem = problems[target];
      Terms terms = all;
      if (direction != Direction::forward) {
        terms = refitting_search(problem, all, all, {true, direction == Direction::both});
      }
      if (direction == Direction::forward || direction == Direction::backward_forward) {
        terms = refitting_search(problem, {}, terms, {false, true});
      }
      expect(selections[target].terms == terms, "the terms differ");
      expect_near(selections[target].path.back().aic, refitted_aic(problem, terms), 1e-8, "AIC");
    }
  }
});

}  // namespace
}  // namespace affectcore::check
