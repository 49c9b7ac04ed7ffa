#include "stepwise/factor.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "stepwise/kernels.hpp"

namespace affectcore::stepwise {
namespace {

using std::size_t;

// As in R's lm(): a column is aliased when less than this share of its norm is left.
constexpr double kAliased = 1e-7;
// R gives copies of a column the very same score, and rotations leave ours about this far apart.
constexpr double kRounding = 16 * std::numeric_limits<double>::epsilon();
// Smaller entries are left over from rounding, and their squares would underflow.
constexpr double kNegligible = 1e-150;

}  // namespace

Factor::Factor(const Problem& problem, Moves moves)
    : moves_(moves),
      rows_(problem.rows),
      terms_(problem.terms),
      stride_(terms_ + 1 + (moves.drops ? terms_ : 0)),
      leftover_(problem.leftover),
      table_(rows_ * stride_),
      norms_(problem.norms, problem.norms + terms_),
      zeros_(terms_) {
  for (size_t i = 0; i < rows_; ++i) {
    std::copy_n(problem.x + i * terms_, terms_, row(i));
    row(i)[terms_] = problem.y[i];
  }
}

double Factor::residual_squares() const {
  double total = leftover_;
  for (size_t i = size(); i < rows_; ++i) total += row(i)[terms_] * row(i)[terms_];
  return total;
}

std::vector<double> Factor::coefficients() const {
  std::vector<double> solved(terms_);
  for (size_t i = size(); i-- > 0;) {
    double rest = row(i)[terms_];
    for (size_t j = i + 1; j < size(); ++j) rest -= row(i)[model_[j]] * solved[model_[j]];
    solved[model_[i]] = rest / row(i)[model_[i]];
  }
  return solved;
}

// While the model is in order of terms, both sides of the table are triangular.
size_t Factor::inverse_width(size_t index) const {
  return moves_.adds ? terms_ : model_[index] + 1;
}

bool Factor::aliased(size_t term, double residual_squares) const {
  const double left = std::sqrt(residual_squares);
  return left < kAliased * norms_[term] || left < kNegligible / kAliased;
}

bool Factor::adds_rank(size_t term) const {
  double squares = 0;
  for (size_t i = size(); i < rows_; ++i) squares += row(i)[term] * row(i)[term];
  return !aliased(term, squares);
}

// Sums a part's rows up to `rows_end`, each scaled by its entry in column `by`, and their squares.
void Factor::sum_rows(Part part, size_t rows_end, size_t by, double* sums, double* squares) const {
  const auto kernel = AFFECTCORE_DISPATCH(add_rows);
  const bool of_inverse = part == Part::inverse;
  for (size_t first = of_inverse ? 0 : size(); first < rows_end; first += ScaledRows::kCount) {
    const size_t count = std::min(ScaledRows::kCount, rows_end - first);
    ScaledRows group;
    for (size_t i = 0; i < ScaledRows::kCount; ++i) {
      group.rows[i] = i < count ? row(first + i) + (of_inverse ? inverse() : 0) : zeros_.data();
      group.scales[i] = i < count ? row(first + i)[by] : 0;
    }
    kernel(group, of_inverse ? inverse_width(first + count - 1) : terms_, sums, squares);
  }
}

// Rotates columns [begin, end) of two neighbouring rows, to zero the term's entry in the lower.
void Factor::eliminate(size_t upper, size_t term, size_t begin, size_t end) {
  const double above = row(upper)[term], below = row(upper + 1)[term];
  if (std::abs(below) > kNegligible) {
    const double length = std::sqrt(above * above + below * below);
    const auto kernel = AFFECTCORE_DISPATCH(rotate);
    kernel(row(upper) + begin, row(upper + 1) + begin, end - begin, above / length, below / length);
  }
  row(upper + 1)[term] = 0;
}

void Factor::add(size_t term) {
  const size_t last = size();
  for (size_t i = rows_ - 1; i-- > last;) eliminate(i, term, moves_.adds ? 0 : term, inverse());
  model_.push_back(term);
  if (!moves_.drops) return;

  const double reciprocal = 1 / row(last)[term];
  double* added = row(last) + inverse();
  sum_rows(Part::inverse, last, term, added, nullptr);
  for (size_t i = 0, width = inverse_width(last); i < width; ++i) added[i] *= -reciprocal;
  added[term] = reciprocal;
}

void Factor::drop(size_t term) {
  const auto position = std::find(model_.begin(), model_.end(), term);
  const auto first = static_cast<size_t>(position - model_.begin());
  model_.erase(position);
  for (size_t i = first; i < size(); ++i) {
    eliminate(i, model_[i], moves_.adds ? 0 : model_[i], inverse() + inverse_width(i));
    row(i)[inverse() + term] = 0;
  }
  std::fill_n(row(size()) + inverse(), terms_, 0.0);
}

std::vector<Change> Factor::drops() const {
  std::vector<double> slopes(terms_), variances(terms_);
  sum_rows(Part::inverse, size(), terms_, slopes.data(), variances.data());
  std::vector<Change> changes;
  changes.reserve(size());
  for (const size_t term : model_) {
    const double effect = std::abs(slopes[term]) / std::sqrt(variances[term]);
    changes.push_back({term, effect, kRounding * effect});
  }
  return changes;
}

std::vector<Change> Factor::adds() const {
  std::vector<double> products(terms_), squares(terms_);
  sum_rows(Part::residuals, rows_, terms_, products.data(), squares.data());
  const double residual = std::sqrt(residual_squares());
  std::vector<Change> changes;
  changes.reserve(terms_ - size());
  for (size_t term = 0; term < terms_; ++term) {
    if (aliased(term, squares[term])) continue;  // Nothing is left of the model's own terms.
    const double left = std::sqrt(squares[term]);
    changes.push_back(
        {term, std::abs(products[term]) / left, kRounding * residual * norms_[term] / left});
  }
  return changes;
}

Factor Factor::restarted() const {
  std::vector<double> x(size() * size()), y(size()), norms(size());
  for (size_t i = 0; i < size(); ++i) {
    for (size_t j = i; j < size(); ++j) x[i * size() + j] = row(i)[model_[j]];
    y[i] = row(i)[terms_];
    norms[i] = norms_[model_[i]];
  }
  return {{x.data(), y.data(), norms.data(), residual_squares(), size(), size()}, {false, true}};
}

}  // namespace affectcore::stepwise
