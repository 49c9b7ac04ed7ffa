#include "selection/balance.hpp"

#include <algorithm>
#include <cmath>

#include "selection/tree.hpp"

namespace affectcore::selection {

// Where no choice can close a gap, its penalty must not swamp everything else.
constexpr double kLargestMultiplier = 4, kStiffest = 3000;

Balance::Balance(const Design& design, size_t sets, double mean_gap, double sd_gap)
    : design_(design),
      cells_(design.cells()),
      count_(2 * design.matched),
      sets_(static_cast<double>(sets)),
      allowed_{mean_gap, sd_gap},
      features_(design.words.count * count_),
      sums_(cells_ * count_),
      multipliers_(sums_),
      slopes_(sums_),
      stiffness_(count_),
      curvatures_(count_),
      excesses_(count_),
      centres_(design.matched),
      scales_(design.matched) {}

void Balance::relax() {
  std::fill(multipliers_.begin(), multipliers_.end(), 0);
  std::fill(stiffness_.begin(), stiffness_.end(), 1 / sets_);
}

void Balance::recentre(const std::vector<Word>& members) {
  const auto chosen = static_cast<double>(members.size());
  for (size_t v = 0; v < design_.matched; ++v) {
    double sum = 0, squares = 0;
    for (const Word word : members) {
      const double value = design_.words.row(word)[v];
      sum += value, squares += value * value;
    }
    centres_[v] = sum / chosen;
    scales_[v] = 0.5 / std::sqrt(std::max(squares / chosen - centres_[v] * centres_[v], 0.04));
  }
  double* feature = features_.data();
  for (Word word = 0; word < design_.starts.back(); ++word) {
    for (size_t v = 0; v < design_.matched; ++v) {
      const double apart = design_.words.row(word)[v] - centres_[v];
      *feature++ = apart;
      *feature++ = apart * apart * scales_[v];
    }
  }
  std::fill(sums_.begin(), sums_.end(), 0);
  for (size_t at = 0; at < members.size(); ++at) {
    double* const sums = sums_.data() + at % cells_ * count_;
    for (size_t f = 0; f < count_; ++f) sums[f] += features_of(members[at])[f];
  }
  renew_slopes();
}

void Balance::price(std::vector<double>& prices) const {
  for (size_t cell = 0; cell < cells_; ++cell) {
    const double* const multipliers = multipliers_.data() + cell * count_;
    for (Word word = design_.starts[cell]; word < design_.starts[cell + 1]; ++word) {
      double price = design_.words.costs[word];
      for (size_t f = 0; f < count_; ++f) price += multipliers[f] * features_of(word)[f];
      prices[word] = price;
    }
  }
}

double Balance::change(const Word* out, const Word* in) const {
  double sum = 0;
  for (size_t f = 0; f < count_; ++f) {
    double steps = 0, squares = 0;
    for (size_t cell = 0; cell < cells_; ++cell) {
      const double step = features_of(in[cell])[f] - features_of(out[cell])[f];
      sum += step * slopes_[cell * count_ + f];
      steps += step, squares += step * step;
    }
    sum += stiffness_[f] / 2 * (squares - steps * steps / static_cast<double>(cells_));
  }
  return sum;
}

std::vector<Replacement> Balance::best_pair(const std::vector<Replacement>& options) const {
  // Two steps a and b change the penalty by what each does alone, plus 2 * curvature * a * b.
  const size_t size = options.size();
  std::vector<float> steps(count_ * size), alone(size), together(size);
  for (size_t at = 0; at < size; ++at) {
    alone[at] = static_cast<float>(options[at].change);
    for (size_t f = 0; f < count_; ++f) {
      const double step = features_of(options[at].in)[f] - features_of(options[at].out)[f];
      steps[f * size + at] = static_cast<float>(step * std::sqrt(2 * curvatures_[f]));
    }
  }
  const std::int32_t* const families = design_.words.families;
  std::vector<Replacement> best;
  float least = 0;
  for (size_t a = 1; a < size; ++a) {
    for (size_t b = 0; b < a; ++b) together[b] = alone[a] + alone[b];
    for (size_t f = 0; f < count_; ++f) {
      const float *const row = &steps[f * size], step = row[a];
      for (size_t b = 0; b < a; ++b) together[b] += step * row[b];
    }
    for (size_t b = 0; b < a; ++b) {
      if (together[b] < least && options[a].set != options[b].set &&
          families[options[a].in] != families[options[b].in]) {
        least = together[b], best = {options[a], options[b]};
      }
    }
  }
  return best;
}

void Balance::move(size_t cell, Word out, Word in) {
  for (size_t f = 0; f < count_; ++f) {
    const double step = features_of(in)[f] - features_of(out)[f];
    const double shared = stiffness_[f] * step / static_cast<double>(cells_);
    sums_[cell * count_ + f] += step;
    slopes_[cell * count_ + f] += stiffness_[f] * step;
    for (size_t each = 0; each < cells_; ++each) slopes_[each * count_ + f] -= shared;
  }
}

void Balance::renew_slopes() {
  const auto cells = static_cast<double>(cells_);
  for (size_t f = 0; f < count_; ++f) {
    double average = 0;
    for (size_t at = f; at < sums_.size(); at += count_) average += sums_[at] / cells;
    for (size_t at = f; at < sums_.size(); at += count_) {
      slopes_[at] = multipliers_[at] + stiffness_[f] * (sums_[at] - average);
    }
    curvatures_[f] = stiffness_[f] / 2 * (1 - 1 / cells);
  }
}

double Balance::excess() {
  double total = 0;
  for (size_t f = 0; f < count_; ++f) {
    double low = kInfinity, high = -kInfinity;
    for (size_t at = f; at < sums_.size(); at += count_) {
      double statistic = sums_[at] / sets_;
      if (f % 2 == 1) {
        const double squares = sums_[at] / scales_[f / 2] - sums_[at - 1] * sums_[at - 1] / sets_;
        statistic = std::sqrt(std::max(squares, 0.0) / std::max(sets_ - 1, 1.0));
      }
      low = std::min(low, statistic), high = std::max(high, statistic);
    }
    total += excesses_[f] = std::max(high - low - allowed_[f % 2], 0.0);
  }
  return total;
}

void Balance::adapt(double if_wide, double otherwise) {
  for (size_t f = 0; f < count_; ++f) {
    const double rate = std::min(0.3, 1.5 / (stiffness_[f] * sets_));
    double largest = 0;
    for (size_t at = f; at < sums_.size(); at += count_) {
      multipliers_[at] += rate * (slopes_[at] - multipliers_[at]);
      largest = std::max(largest, std::abs(multipliers_[at]));
    }
    for (size_t at = f; largest > kLargestMultiplier && at < sums_.size(); at += count_) {
      multipliers_[at] *= kLargestMultiplier / largest;
    }
    const double ceiling = kStiffest / sets_;
    stiffness_[f] = std::min(stiffness_[f] * (excesses_[f] > 0 ? if_wide : otherwise), ceiling);
  }
  renew_slopes();
}

}  // namespace affectcore::selection
