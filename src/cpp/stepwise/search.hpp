// Chooses terms as R's step() does, by n ln(RSS / n) + penalty * rank.
#pragma once

#include <cstddef>
#include <vector>

#include "parallel.hpp"
#include "stepwise/factor.hpp"

namespace affectcore::stepwise {

// Forward starts from the intercept, and the others from the full model. Backward-forward is
// Hollis's: backward, then forward from the intercept over the survivors.
enum class Direction { backward, forward, both, backward_forward };

struct Criterion {
  double observations, penalty;
};

struct Step {
  enum Action { start, drop, add } action;
  std::size_t term;  // Unused at a start.
  double aic;
};

struct Selection {
  std::vector<std::size_t> terms;
  std::vector<double> coefficients;
  std::vector<Step> path;
};

// One selection for each problem, side by side on the run's threads.
std::vector<Selection> select(Run& run, const std::vector<Problem>& problems, Direction direction,
                              Criterion criterion);

}  // namespace affectcore::stepwise
