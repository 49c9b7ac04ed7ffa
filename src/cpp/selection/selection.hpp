// Searches for stimuli: matched sets, an even spread, and equivalent lists.
//
// Values are in SDs of the pool. The work is fixed by the size of the problem and never by the
// clock, so the seed alone decides the result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "parallel.hpp"

namespace affectcore::selection {

using std::size_t;
// A row of the candidates.
using Word = std::int32_t;
constexpr Word kNone = -1;

struct Candidates {
  size_t count, variables;
  const double* values;          // count x variables
  const double* costs;           // What choosing the word adds to the objective.
  const std::int32_t* families;  // Below count. At most one word of each is chosen.
  const bool* forced;            // Its family must be chosen, and holds only forced words.

  const double* row(Word word) const { return values + static_cast<size_t>(word) * variables; }
};

struct Design {
  Candidates words;
  std::vector<Word> starts;  // Cell c has the words from starts[c] up to starts[c + 1].
  const double* tolerances;  // The largest range of each variable in a set; may be infinite.
  size_t matched;            // The variables after so many only have to keep their tolerance.
  std::uint64_t seed;

  size_t cells() const { return starts.size() - 1; }
};

// Up to `wanted` sets within the tolerances, as a sets x cells matrix. A lower `patience` than 1
// gives up sooner.
std::vector<Word> pack_sets(Run& run, const Design& design, size_t wanted, double patience);

// As many sets as `start` has, with the least sum of ranges and costs that the search finds while
// it keeps the cells' means, and their SDs, within these gaps of each other.
std::vector<Word> match_sets(Run& run, const Design& design, const std::vector<Word>& start,
                             double mean_gap, double sd_gap);

// A word near each of the rising `targets` of variable 0, by which the words are sorted, so that
// the other variables do not correlate with it. Needs a family for each target.
std::vector<Word> spread_evenly(Run& run, const Candidates& words,
                                const std::vector<double>& targets, std::uint64_t seed);

struct Split {
  size_t count, features, factors, lists;
  const double* values;        // count x features; each column sums to 0, and so should each list.
  const std::int32_t* levels;  // count x factors, numbered through all the factors.
  size_t level_count;
  double gap;  // The search ends once the lists' means of every feature lie this close.
  std::uint64_t seed;
};

// Each item's list. Sizes differ by at most one, and even shares of the levels come first.
std::vector<std::int32_t> split_lists(Run& run, const Split& split);

}  // namespace affectcore::selection
