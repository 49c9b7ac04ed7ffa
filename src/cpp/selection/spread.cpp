// An even spread over one variable, with the others uncorrelated with it.
//
// Each target starts with the nearest word that keeps the order. Sweeps then offer each target some
// words from around it, under a rising penalty on the squared correlations. Those with
// the distance from the middle count too, as words at both ends of valence are the more arousing.
#include <algorithm>
#include <cmath>

#include "selection/random.hpp"
#include "selection/selection.hpp"

namespace affectcore::selection {
namespace {

constexpr size_t kMostSweeps = 60, kOffers = 32;
constexpr double kNegligible = 0.002;  // A correlation that prints as .00.
constexpr double kBendWeight = 0.1;

class Spread {
 public:
  Spread(const Candidates& words, const std::vector<double>& targets, std::uint64_t seed)
      : words_(words),
        targets_(targets),
        count_(static_cast<double>(targets.size())),
        random_(seed),
        taken_(words.count),
        chosen_(targets.size(), kNone),
        sums_(words.variables + 1) {
    const double width = targets.back() - targets.front();
    step_ = width > 0 ? width / (count_ - 1) : 1;
  }

  std::vector<Word> search(Run& run) {
    start();
    double weight = 100 * count_;
    for (size_t sweep = 0; sweep < kMostSweeps; ++sweep) {
      for (size_t target = 0; target < targets_.size(); ++target) {
        improve(target, weight);
        if (target % 64 == 0) run.poll(static_cast<double>(sweep) / kMostSweeps);
      }
      const bool is_met = squared_correlations(chosen_[0], chosen_[0]) < kNegligible * kNegligible;
      if (is_met && sweep >= 8) break;
      if (!is_met) weight *= 1.15;
    }
    std::sort(chosen_.begin(), chosen_.end());
    return chosen_;
  }

 private:
  // Of one variable over the chosen words, and its products with variable 0 and with the bend.
  struct Sums {
    double values = 0, squares = 0, with_first = 0, with_bend = 0;

    void add(double value, double first, double bend, double sign) {
      values += sign * value, squares += sign * value * value;
      with_first += sign * value * first, with_bend += sign * value * bend;
    }
    double spread(double count) const { return squares - values * values / count + 1e-6; }
  };

  // The squared distance from the middle of the range.
  double bend(Word word) const {
    const double apart = value(word) - (targets_.front() + targets_.back()) / 2;
    return apart * apart;
  }

  // The sums after the last variable's are the bend's own.
  void add(Sums& sums, size_t v, Word word, double sign) const {
    sums.add(v < words_.variables ? words_.row(word)[v] : bend(word), value(word), bend(word),
             sign);
  }

  double value(Word word) const { return words_.row(word)[0]; }

  Word first_from(double bound) const {
    size_t low = 0, high = words_.count;
    while (low < high) {
      const size_t middle = (low + high) / 2;
      value(static_cast<Word>(middle)) < bound ? low = middle + 1 : high = middle;
    }
    return static_cast<Word>(low);
  }

  void count_in(Word word, bool enters) {
    taken_[words_.families[word]] = enters;
    for (size_t v = 0; v < sums_.size(); ++v) add(sums_[v], v, word, enters ? 1 : -1);
  }

  void start() {
    // One word of each family, so that each target can be left a word.
    std::vector<Word> heads, forced;
    std::vector<char> seen(words_.count);
    for (Word word = 0; word < static_cast<Word>(words_.count); ++word) {
      if (std::exchange(seen[words_.families[word]], true)) continue;
      (words_.forced[word] ? forced : heads).push_back(word);
    }
    std::vector<double> values;
    for (const Word word : forced) values.push_back(value(word));
    const std::vector<size_t> claimed = in_order(values, targets_);
    for (size_t at = 0; at < forced.size(); ++at) chosen_[claimed[at]] = forced[at];

    std::vector<double> open;
    for (size_t at = 0; at < targets_.size(); ++at) {
      if (chosen_[at] == kNone) open.push_back(targets_[at]);
    }
    values.clear();
    for (const Word word : heads) values.push_back(value(word));
    const std::vector<size_t> nearest = in_order(open, values);
    size_t next = 0;
    for (Word& word : chosen_) {
      if (word == kNone) word = heads[nearest[next++]];
      count_in(word, true);
    }
  }

  // For each of the rising `wanted`, a place of its own among the rising `offered`, near its value.
  static std::vector<size_t> in_order(const std::vector<double>& wanted,
                                      const std::vector<double>& offered) {
    std::vector<size_t> places;
    for (size_t at = 0; at < wanted.size(); ++at) {
      size_t place = std::lower_bound(offered.begin(), offered.end(), wanted[at]) - offered.begin();
      if (at > 0) place = std::max(place, places.back() + 1);
      places.push_back(std::min(place, offered.size() - (wanted.size() - at)));
    }
    return places;
  }

  // Their sum, with one word in place of another.
  double squared_correlations(Word out, Word in) const {
    const auto changed = [&](size_t v) {
      Sums sums = sums_[v];
      add(sums, v, out, -1), add(sums, v, in, 1);
      return sums;
    };
    const Sums first = changed(0), bends = changed(words_.variables);
    double straight = 0, curved = 0;
    for (size_t v = 1; v < words_.variables; ++v) {
      const Sums sums = changed(v);
      const double with_first = sums.with_first - sums.values * first.values / count_;
      const double with_bend = sums.with_bend - sums.values * bends.values / count_;
      straight += with_first * with_first / sums.spread(count_);
      curved += with_bend * with_bend / sums.spread(count_);
    }
    return straight / first.spread(count_) + kBendWeight * curved / bends.spread(count_);
  }

  void improve(size_t target, double weight) {
    const Word own = chosen_[target];
    if (words_.forced[own]) return;
    const auto objective = [&](Word word) {
      const double steps = (value(word) - targets_[target]) / step_;
      return steps * steps + words_.costs[word] + weight * squared_correlations(own, word);
    };
    // Words within half a step, and in a thin part of the range a few more on either side.
    const Word begin = std::max(std::min(first_from(targets_[target] - step_ / 2), own) - 8, 0);
    const Word end = std::min(std::max(first_from(targets_[target] + step_ / 2), own) + 9,
                              static_cast<Word>(words_.count));
    const auto span = static_cast<size_t>(end - begin);
    double least = objective(own);
    Word chosen = own;
    for (size_t offer = 0; offer < std::min(span, kOffers); ++offer) {
      const Word word = begin + static_cast<Word>(span > kOffers ? random_.below(span) : offer);
      const std::int32_t family = words_.families[word];
      if (taken_[family] && family != words_.families[own]) continue;
      if (const double cost = objective(word); cost < least) least = cost, chosen = word;
    }
    count_in(own, false);
    count_in(chosen_[target] = chosen, true);
  }

  const Candidates& words_;
  const std::vector<double>& targets_;
  double count_, step_;
  Random random_;
  std::vector<char> taken_;
  std::vector<Word> chosen_;
  std::vector<Sums> sums_;
};

}  // namespace

std::vector<Word> spread_evenly(Run& run, const Candidates& words,
                                const std::vector<double>& targets, std::uint64_t seed) {
  return Spread(words, targets, seed).search(run);
}

}  // namespace affectcore::selection
