// Lists with equal shares of each category and equal sums of each feature.
//
// The items are dealt out in the order of their categories, and swaps then even out the shares.
// After that the search lowers the sum of the lists' squared sums S, by swaps that keep the shares.
// Swapping a of list p for b of list q changes it by 2 |b - (a - d)|^2 - 2 |d|^2, where
// d = (S_p - S_q) / 2, so the best partner for a is the item nearest to a - d. Where no swap
// helps, the least harmful is made and may not be undone for a while: a tabu search.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "selection/kernels.hpp"
#include "selection/random.hpp"
#include "selection/selection.hpp"

namespace affectcore::selection {
namespace {

// One step compares so many items of one list with so many blocks of another.
constexpr size_t kItemsAtOnce = 64, kBlocksAtOnce = 16;
constexpr float kPadding = 1e15f;

class Lists {
 public:
  Lists(Run& run, const Split& split)
      : run_(run),
        split_(split),
        features_(split.features),
        random_(split.seed),
        room_(ceil_div(ceil_div(split.count, split.lists), kFan) * kFan),
        items_(split.lists * room_, kNone),
        blocks_(items_.size() * features_, kPadding),
        sums_(split.lists * features_),
        tallies_(split.lists * split.level_count),
        barred_until_(split.count) {}

  std::vector<std::int32_t> search() {
    deal();
    even_out_shares();
    if (features_ > 0) even_out_sums();
    std::vector<std::int32_t> lists(split_.count);
    for (size_t place = 0; place < items_.size(); ++place) {
      if (items_[place] != kNone) lists[items_[place]] = static_cast<std::int32_t>(place / room_);
    }
    return lists;
  }

 private:
  // Two places, each a list's number times room_ plus a position in it.
  using Swap = std::pair<size_t, size_t>;

  size_t size_of(size_t list) const {
    return (split_.count + split_.lists - 1 - list) / split_.lists;
  }
  const double* values_of(Word item) const { return split_.values + item * features_; }
  const std::int32_t* levels_of(Word item) const { return split_.levels + item * split_.factors; }

  void count_in(size_t place, int sign) {
    const size_t list = place / room_;
    const Word item = items_[place];
    for (size_t f = 0; f < features_; ++f) {
      sums_[list * features_ + f] += sign * values_of(item)[f];
      blocks_[(place / kFan * features_ + f) * kFan + place % kFan] =
          static_cast<float>(values_of(item)[f]);
    }
    for (size_t factor = 0; factor < split_.factors; ++factor) {
      tallies_[list * split_.level_count + levels_of(item)[factor]] += sign;
    }
  }

  void make(Swap swap) {
    count_in(swap.first, -1), count_in(swap.second, -1);
    std::swap(items_[swap.first], items_[swap.second]);
    count_in(swap.first, 1), count_in(swap.second, 1);
  }

  void deal() {
    std::vector<Word> order(split_.count);
    std::iota(order.begin(), order.end(), 0);
    random_.shuffle(order);
    std::stable_sort(order.begin(), order.end(), [&](Word a, Word b) {
      return std::lexicographical_compare(levels_of(a), levels_of(a + 1), levels_of(b),
                                          levels_of(b + 1));
    });
    for (size_t at = 0; at < split_.count; ++at) {
      const size_t place = at % split_.lists * room_ + at / split_.lists;
      items_[place] = order[at];
      count_in(place, 1);
    }
  }

  // Half of what the swap adds to the sum of the squared tallies.
  int unevenness(Swap swap) const {
    const std::int32_t* const ours = tallies_.data() + swap.first / room_ * split_.level_count;
    const std::int32_t* const theirs = tallies_.data() + swap.second / room_ * split_.level_count;
    int change = 0;
    for (size_t factor = 0; factor < split_.factors; ++factor) {
      const auto out = levels_of(items_[swap.first])[factor];
      const auto in = levels_of(items_[swap.second])[factor];
      if (out != in) change += theirs[out] - ours[out] + ours[in] - theirs[in] + 2;
    }
    return change;
  }

  size_t other_than(size_t list) {
    return (list + 1 + random_.below(split_.lists - 1)) % split_.lists;
  }

  // Dealing is exact for the first factor only.
  void even_out_shares() {
    if (split_.factors < 2) return;
    const size_t attempts = 200'000 + 20 * split_.count;
    for (size_t attempt = 0; attempt < attempts; ++attempt) {
      const size_t list = random_.below(split_.lists), other = other_than(list);
      const Swap swap{list * room_ + random_.below(size_of(list)),
                      other * room_ + random_.below(size_of(other))};
      if (unevenness(swap) <= 0) make(swap);
      if (attempt % 1024 == 0) run_.poll(0);
    }
  }

  double squared_sums(size_t list) const {
    const double* const sums = &sums_[list * features_];
    return std::inner_product(sums, sums + features_, sums, 0.0);
  }

  bool is_within_gap() const {
    for (size_t f = 0; f < features_; ++f) {
      double low = 0, high = 0;
      for (size_t list = 0; list < split_.lists; ++list) {
        const double mean = sums_[list * features_ + f] / static_cast<double>(size_of(list));
        low = std::min(low, mean), high = std::max(high, mean);
        if (high - low > split_.gap) return false;
      }
    }
    return true;
  }

  // The best swap among some items of two lists. Unless `forced`, it must lower the objective.
  bool find_swap(size_t list, size_t other, size_t step, bool forced, Swap& best) {
    static const auto near = AFFECTCORE_DISPATCH(items_near);
    double reach = 0;
    for (size_t f = 0; f < features_; ++f) {
      shift_[f] = (sums_[list * features_ + f] - sums_[other * features_ + f]) / 2;
      reach += shift_[f] * shift_[f];
    }
    float limit = forced ? kPadding : static_cast<float>(reach) * 0.999999f;
    const size_t blocks = std::min(room_ / kFan, kBlocksAtOnce);
    const size_t begin = other * room_ + random_.below(room_ / kFan - blocks + 1) * kFan;
    const size_t size = size_of(list), first = random_.below(size);
    bool found = false;
    for (size_t turn = 0; turn < std::min(size, kItemsAtOnce); ++turn) {
      const size_t place = list * room_ + (first + turn) % size;
      if (barred_until_[items_[place]] > step) continue;
      for (size_t f = 0; f < features_; ++f) {
        point_[f] = static_cast<float>(values_of(items_[place])[f] - shift_[f]);
      }
      std::int32_t partners[kBlocksAtOnce * kFan];
      float distances[kBlocksAtOnce * kFan];
      const size_t count = near(&blocks_[begin * features_], blocks, features_, point_.data(),
                                limit, partners, distances);
      for (size_t at = 0; at < count; ++at) {
        const Swap swap{place, begin + partners[at]};
        if (distances[at] >= limit || barred_until_[items_[swap.second]] > step) continue;
        // Items with the same values would change places for ever.
        const double* const ours = values_of(items_[place]);
        if (std::equal(ours, ours + features_, values_of(items_[swap.second]))) continue;
        if (unevenness(swap) <= 0) limit = distances[at], best = swap, found = true;
      }
    }
    return found;
  }

  void even_out_sums() {
    const size_t lists = split_.lists;
    const size_t step_cost =
        std::min(room_, kItemsAtOnce) * (2 + std::min(room_ / kFan, kBlocksAtOnce));
    const size_t steps = (3'000'000 + 300 * split_.count) / step_cost;
    // The objective less its lowest so far, and the swaps made since that.
    double above_best = 0;
    std::vector<Swap> since_best;
    for (size_t step = 1, failures = 0; step <= steps; ++step) {
      if (step % 16 == 0) run_.poll(static_cast<double>(step) / static_cast<double>(steps));
      if (step % lists == 0 && is_within_gap()) return;
      size_t list = random_.below(lists);
      if (const size_t rival = random_.below(lists); squared_sums(rival) > squared_sums(list)) {
        list = rival;
      }
      const size_t other = other_than(list);
      const bool forced = failures >= lists * (lists - 1) / 2;
      Swap swap;
      if (!find_swap(list, other, step, forced, swap)) {
        ++failures;
        continue;
      }
      failures = 0;
      const int unevenness_added = unevenness(swap);
      above_best -= squared_sums(list) + squared_sums(other);
      make(swap);
      above_best += squared_sums(list) + squared_sums(other);
      if (forced) {
        const size_t until = step + (1 + random_.below(8)) * lists * (lists - 1) / 2 + 1;
        barred_until_[items_[swap.first]] = barred_until_[items_[swap.second]] = until;
      }
      since_best.push_back(swap);
      if (above_best < 0 || unevenness_added < 0) above_best = 0, since_best.clear();
    }
    std::for_each(since_best.rbegin(), since_best.rend(), [&](Swap swap) { make(swap); });
  }

  Run& run_;
  const Split& split_;
  size_t features_;
  Random random_;
  size_t room_;  // Places to a list, in whole blocks.
  std::vector<Word> items_;
  std::vector<float> blocks_;
  std::vector<double> sums_;
  std::vector<std::int32_t> tallies_;
  std::vector<size_t> barred_until_;
  std::vector<double> shift_ = std::vector<double>(features_);
  std::vector<float> point_ = std::vector<float>(features_);
};

}  // namespace

std::vector<std::int32_t> split_lists(Run& run, const Split& split) {
  return Lists(run, split).search();
}

}  // namespace affectcore::selection
