// The QR factor of a least-squares model, updated by rotations as terms come and go.
//
// One table holds [Q'X | Q'y | the transpose of R's inverse], with a column per term on each side,
// so one rotation of two rows updates all three. Its first size() rows are the model's R, and the
// rest are what the model leaves of the other terms and of y. Columns never move.
#pragma once

#include <cstddef>
#include <vector>

namespace affectcore::stepwise {

// Minimise |y - Xb|^2 + leftover. X and y are centred, and rotated into few rows.
struct Problem {
  const double* x;  // rows x terms
  const double* y;
  const double* norms;  // of the columns of X before centring
  double leftover;
  std::size_t rows, terms;
};

// What adding or dropping one term would do.
struct Change {
  std::size_t term;
  double effect;    // The residual sum of squares changes by its square.
  double rounding;  // Effects that are closer than this are tied.
};

// The changes that a factor will be asked to weigh. It keeps up only what those need.
struct Moves {
  bool drops, adds;
};

class Factor {
 public:
  // Starts with no term. Without moves.adds, terms are first added in order and then only dropped.
  Factor(const Problem& problem, Moves moves);

  std::size_t size() const { return model_.size(); }
  Moves moves() const { return moves_; }
  // In the order in which they were added.
  const std::vector<std::size_t>& model() const { return model_; }
  double residual_squares() const;
  // One per term; zero outside the model.
  std::vector<double> coefficients() const;

  bool adds_rank(std::size_t term) const;
  void add(std::size_t term);
  void drop(std::size_t term);

  // In model order.
  std::vector<Change> drops() const;
  // In order of terms, without those that add no rank.
  std::vector<Change> adds() const;

  // A factor for adding, from nothing, the terms of this model: its term i is model()[i].
  Factor restarted() const;

 private:
  double* row(std::size_t index) { return &table_[index * stride_]; }
  const double* row(std::size_t index) const { return &table_[index * stride_]; }
  std::size_t inverse() const { return terms_ + 1; }
  std::size_t inverse_width(std::size_t index) const;
  bool aliased(std::size_t term, double residual_squares) const;
  enum class Part { inverse, residuals };
  void sum_rows(Part part, std::size_t rows_end, std::size_t by, double* sums,
                double* squares) const;
  void eliminate(std::size_t upper, std::size_t term, std::size_t begin, std::size_t end);

  Moves moves_;
  std::size_t rows_, terms_, stride_;
  double leftover_;
  std::vector<double> table_, norms_, zeros_;
  std::vector<std::size_t> model_;
};

}  // namespace affectcore::stepwise
