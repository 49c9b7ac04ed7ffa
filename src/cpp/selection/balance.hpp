// Keeps the cells' means and SDs together, by an augmented Lagrangian.
//
// Each variable x gives two features: x, and (x - mean)^2 / (2 SD), whose mean over a cell moves as
// the cell's SD does. With D a cell's sum of a feature less the average cell's, the penalty is the
// sum of multiplier * D + stiffness * D^2 / 2. The multipliers learn which way each cell leans, so
// they put a price on every word, and the stiffness can stay low while the sets find their places.
#pragma once

#include <vector>

#include "selection/selection.hpp"

namespace affectcore::selection {

// One word in place of another in a set, and what that alone adds to the objective.
struct Replacement {
  size_t set;
  Word out, in;
  double change;
};

class Balance {
 public:
  Balance(const Design& design, size_t sets, double mean_gap, double sd_gap);

  // Starts from no prices and a low stiffness.
  void relax();
  // Takes the features about these members' mean and SD, and sums them.
  void recentre(const std::vector<Word>& members);
  // Each word's cost, plus its features at the multipliers of its cell.
  void price(std::vector<double>& prices) const;

  // What the penalty would gain if a word, or a whole set, gave way to another.
  double change(size_t cell, Word out, Word in) const {
    const double *const from = features_of(out), *const to = features_of(in);
    const double* const slopes = &slopes_[cell * count_];
    double sum = 0;
    for (size_t f = 0; f < count_; ++f) {
      const double step = to[f] - from[f];
      sum += step * (slopes[f] + curvatures_[f] * step);
    }
    return sum;
  }
  double change(const Word* out, const Word* in) const;
  // The two of one cell's replacements that together lower the objective most, if any do.
  std::vector<Replacement> best_pair(const std::vector<Replacement>& options) const;
  void move(size_t cell, Word out, Word in);

  // How far the gaps in means and SDs exceed what is allowed, summed over the variables.
  double excess();
  // Steps the multipliers. Features whose gap is too wide, or else all, stiffen by these factors.
  void adapt(double if_wide, double otherwise);

 private:
  const double* features_of(Word word) const {
    return features_.data() + static_cast<size_t>(word) * count_;
  }
  void renew_slopes();

  const Design& design_;
  size_t cells_, count_;
  double sets_, allowed_[2];
  std::vector<double> features_;                     // words x features
  std::vector<double> sums_, multipliers_, slopes_;  // cells x features
  std::vector<double> stiffness_, curvatures_, excesses_, centres_, scales_;
};

}  // namespace affectcore::selection
