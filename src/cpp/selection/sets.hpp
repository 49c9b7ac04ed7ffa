// What the searches for sets share: the words in each set, those still free, and building a set.
#pragma once

#include <algorithm>
#include <vector>

#include "selection/random.hpp"
#include "selection/tree.hpp"

namespace affectcore::selection {

// The lowest and highest value of each variable among some words.
class Box {
 public:
  explicit Box(const Design& design);

  // Round a set's words, leaving out one cell and any that is empty.
  void enclose(const Word* set, size_t without);
  double range() const;
  // The sum of the ranges with this word added, and infinity if that breaks a tolerance.
  double range_with(Word word) const {
    const double* const values = design_.words.row(word);
    double sum = 0;
    bool fits = true;
    for (size_t v = 0; v < low_.size(); ++v) {
      const double range = std::max(high_[v], values[v]) - std::min(low_[v], values[v]);
      fits &= range <= design_.tolerances[v];
      sum += range;
    }
    return fits ? sum : kInfinity;
  }
  // Its window is a little wide, as trees hold floats: `range_with` has the last word.
  Query query();

 private:
  const Design& design_;
  std::vector<double> low_, high_;
  std::vector<float> query_;
};

// How `Sets::build` looks for a word's partners.
struct Effort {
  size_t breadth;       // Words tried in a cell.
  size_t steps;         // Words tried in all.
  bool takes = false;   // Whether words of other sets may be used, after the free ones.
  bool varies = false;  // Whether words are tried in random order, and not the closest first.
};

class Sets {
 public:
  Sets(Run& run, const Design& design);

  size_t size() const { return members_.size() / cells_; }
  const std::vector<Word>& members() const { return members_; }
  const Word* operator[](size_t set) const { return &members_[set * cells_]; }
  // The cells, from the smallest up.
  const std::vector<size_t>& by_size() const { return by_size_; }
  size_t cell_of(Word word) const;
  // The chosen word of this word's family, or kNone.
  Word holder(Word word) const { return holders_[design_.words.families[word]]; }
  size_t set_of(Word chosen) const { return set_of_[chosen]; }
  bool has_forced(const Word* set) const;
  Tree& tree(size_t cell) { return trees_[cell]; }

  void add(const Word* set);
  // The last set takes its number.
  void remove(size_t set);
  // For a word whose family is free.
  void replace(size_t set, size_t cell, Word word);
  void exchange(size_t set, size_t other, size_t cell);

  // Fills `set` with the anchor and partners within the tolerances, by depth-first search.
  bool build(Word anchor, Effort effort, Random& random, Word* set);
  // After a failed build: whether it tried every word that its effort allowed it to use.
  bool was_exhaustive() const { return exhaustive_; }

 private:
  void mark(Word word, Status status);
  size_t offers(size_t cell, const Effort& effort, Word* into);
  bool extend(size_t depth, Effort& effort, Random& random, Word* set);

  const Design& design_;
  size_t cells_;
  std::vector<Tree> trees_;
  std::vector<size_t> by_size_;
  std::vector<Word> members_, holders_, set_of_;
  std::vector<Word> next_in_family_;  // Links each family's words in a ring.
  Box box_;
  bool exhaustive_ = true;
};

}  // namespace affectcore::selection
