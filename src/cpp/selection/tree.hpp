// A k-d tree of one cell's words, which finds those that would widen a set least.
#pragma once

#include <limits>
#include <vector>

#include "selection/kernels.hpp"
#include "selection/selection.hpp"

namespace affectcore::selection {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr size_t kLongestShortlist = 64;

// A word is taken while any word of its family is in a set.
enum Status { kFree, kTaken };

class Tree {
 public:
  Tree() = default;
  // All words start free, at their cost.
  Tree(const Design& design, size_t cell);

  void set_status(Word word, Status status);
  // For the free words. `prices` has an entry for each word of the design.
  void set_prices(const std::vector<double>& prices);
  // Writes the best words of that status, at most `most`, and returns their number.
  size_t best(const Query& query, Status status, size_t most, Word* into) const;

 private:
  struct Boxes {
    std::vector<float> low, high, price[2];
  };

  void arrange(const Design& design, size_t begin, size_t end);
  void add_level(size_t entries, size_t variables);
  void gather_prices(Status status);

  Word first_ = 0;
  std::vector<Word> words_;    // By place.
  std::vector<Word> places_;   // By word, from first_.
  std::vector<float> prices_;  // By place, whatever the status.
  std::vector<Boxes> boxes_;
  std::vector<Level> levels_[2];
};

}  // namespace affectcore::selection
