#include "selection/sets.hpp"

#include <cmath>
#include <numeric>

namespace affectcore::selection {

Box::Box(const Design& design)
    : design_(design), low_(design.words.variables), high_(low_), query_(4 * low_.size()) {}

void Box::enclose(const Word* set, size_t without) {
  const size_t cells = design_.cells();
  for (size_t v = 0; v < low_.size(); ++v) {
    double low = kInfinity, high = -kInfinity;
    for (size_t cell = 0; cell < cells; ++cell) {
      if (cell == without || set[cell] == kNone) continue;
      const double value = design_.words.row(set[cell])[v];
      low = std::min(low, value), high = std::max(high, value);
    }
    low_[v] = low, high_[v] = high;
  }
}

double Box::range() const {
  double sum = 0;
  for (size_t v = 0; v < low_.size(); ++v) sum += high_[v] - low_[v];
  return sum;
}

Query Box::query() {
  const size_t count = low_.size();
  float *const low = query_.data(), *const high = low + count;
  float *const least = high + count, *const most = least + count;
  for (size_t v = 0; v < count; ++v) {
    // Rounding keeps the order of values, so no word inside the exact window falls outside this.
    const double reach = std::min(design_.tolerances[v], 1e30) + 1e-9;
    low[v] = static_cast<float>(low_[v]), high[v] = static_cast<float>(high_[v]);
    least[v] = static_cast<float>(high_[v] - reach), most[v] = static_cast<float>(low_[v] + reach);
  }
  return {count, design_.matched, low, high, least, most};
}

Sets::Sets(Run& run, const Design& design)
    : design_(design),
      cells_(design.cells()),
      trees_(cells_),
      by_size_(cells_),
      holders_(design.words.count, kNone),
      set_of_(design.words.count),
      next_in_family_(design.words.count),
      box_(design) {
  parallel_for(run, cells_, [&](size_t cell, size_t) { trees_[cell] = Tree(design, cell); });
  const auto words_in = [&](size_t cell) { return design.starts[cell + 1] - design.starts[cell]; };
  std::iota(by_size_.begin(), by_size_.end(), 0);
  std::stable_sort(by_size_.begin(), by_size_.end(),
                   [&](size_t a, size_t b) { return words_in(a) < words_in(b); });
  std::vector<Word> firsts(design.words.count, kNone);
  for (Word word = 0; word < design.starts.back(); ++word) {
    Word& first = firsts[design.words.families[word]];
    if (first == kNone) first = next_in_family_[word] = word;
    next_in_family_[word] = std::exchange(next_in_family_[first], word);
  }
}

size_t Sets::cell_of(Word word) const {
  const auto& starts = design_.starts;
  return std::upper_bound(starts.begin(), starts.end(), word) - starts.begin() - 1;
}

bool Sets::has_forced(const Word* set) const {
  return std::any_of(set, set + cells_, [&](Word word) { return design_.words.forced[word]; });
}

void Sets::mark(Word word, Status status) {
  holders_[design_.words.families[word]] = status == kTaken ? word : kNone;
  Word relative = word;
  do {
    trees_[cell_of(relative)].set_status(relative, status);
    relative = next_in_family_[relative];
  } while (relative != word);
}

void Sets::add(const Word* set) {
  for (size_t cell = 0; cell < cells_; ++cell) {
    mark(set[cell], kTaken);
    set_of_[set[cell]] = static_cast<Word>(size());
  }
  members_.insert(members_.end(), set, set + cells_);
}

void Sets::remove(size_t set) {
  const size_t last = size() - 1;
  for (size_t cell = 0; cell < cells_; ++cell) {
    exchange(set, last, cell);
    mark((*this)[last][cell], kFree);
  }
  members_.resize(last * cells_);
}

void Sets::replace(size_t set, size_t cell, Word word) {
  mark(std::exchange(members_[set * cells_ + cell], word), kFree);
  mark(word, kTaken);
  set_of_[word] = static_cast<Word>(set);
}

void Sets::exchange(size_t set, size_t other, size_t cell) {
  Word &ours = members_[set * cells_ + cell], &theirs = members_[other * cells_ + cell];
  std::swap(set_of_[ours], set_of_[theirs]);
  std::swap(ours, theirs);
}

bool Sets::build(Word anchor, Effort effort, Random& random, Word* set) {
  std::fill_n(set, cells_, kNone);
  set[cell_of(anchor)] = anchor;
  exhaustive_ = true;
  return extend(0, effort, random, set);
}

// The cell's best words for the set in `box_`: the free ones, then any that may be taken.
size_t Sets::offers(size_t cell, const Effort& effort, Word* into) {
  const Query query = box_.query();
  size_t count = trees_[cell].best(query, kFree, effort.breadth, into);
  if (effort.takes && count < effort.breadth) {
    count += trees_[cell].best(query, kTaken, effort.breadth - count, into + count);
  }
  exhaustive_ &= count < effort.breadth;
  return std::remove_if(into, into + count,
                        [&](Word word) { return box_.range_with(word) == kInfinity; }) -
         into;
}

bool Sets::extend(size_t depth, Effort& effort, Random& random, Word* set) {
  if (depth == cells_) return true;
  const size_t cell = by_size_[depth];
  if (set[cell] != kNone) return extend(depth + 1, effort, random, set);

  Word words[kLongestShortlist];
  box_.enclose(set, cell);
  const size_t count = offers(cell, effort, words);
  if (effort.varies) {
    const size_t free = std::count_if(words, words + count, [&](Word w) { return holder(w) < 0; });
    random.shuffle(words, free);
    random.shuffle(words + free, count - free);
  }
  const std::int32_t* const families = design_.words.families;
  for (size_t at = 0; at < count; ++at) {
    const Word word = words[at];
    const auto is_relative = [&](Word w) { return w != kNone && families[w] == families[word]; };
    if (std::any_of(set, set + cells_, is_relative)) continue;
    if (effort.steps == 0) return exhaustive_ = false;
    --effort.steps;
    set[cell] = word;
    if (extend(depth + 1, effort, random, set)) return true;
    set[cell] = kNone;
    // Where a later cell has no partner for the words before this one, no other choice will help.
    if (at == 0 && count > 2) {
      box_.enclose(set, cell);
      const Query query = box_.query();
      for (size_t later = depth + 1; later < cells_; ++later) {
        const Tree& tree = trees_[by_size_[later]];
        Word any;
        if (set[by_size_[later]] == kNone && !tree.best(query, kFree, 1, &any) &&
            !(effort.takes && tree.best(query, kTaken, 1, &any))) {
          return false;
        }
      }
    }
  }
  return false;
}

}  // namespace affectcore::selection
