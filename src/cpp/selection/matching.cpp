// Tightens the sets while the cells' means and SDs draw together.
//
// The objective is the sum of the sets' ranges, the words' costs and the penalty of balance.hpp.
// Each round puts new sets in place of the worst, shortlists words for every place, and sweeps over
// the places a few times. Noise that fades from round to round lets the search leave local minima.
#include <cmath>
#include <numeric>

#include "selection/balance.hpp"
#include "selection/sets.hpp"

namespace affectcore::selection {
namespace {

constexpr size_t kFreeListed = 8, kListed = 12;
// The work: shortlists made, new sets tried, and sweeps to a round.
constexpr size_t kVisits = 7000, kRelocations = 2000, kSweeps = 3;
// Each round also prices every word, so many in the time of one shortlist.
constexpr size_t kPricedPerVisit = 64;
constexpr size_t kFewSets = 24;
// Fewer sets offer too few pairs of replacements, and more sets do not need them.
constexpr size_t kFewestForPairs = 12, kMostForPairs = 72;
// In choosing the result, a gap beyond what is allowed counts so many times a mean range.
constexpr double kExcessWeight = 10;

class Matching {
 public:
  Matching(Run& run, const Design& design, const std::vector<Word>& start, double mean_gap,
           double sd_gap)
      : run_(run),
        design_(design),
        cells_(design.cells()),
        count_(start.size() / cells_),
        sets_(run, design),
        balance_(design, count_, mean_gap, sd_gap),
        random_(~design.seed),
        box_(design),
        other_box_(design),
        prices_(design.words.count),
        shortlists_(start.size() * kListed),
        ranges_(count_),
        built_(cells_),
        best_(start) {
    for (size_t at = 0; at < start.size(); at += cells_) sets_.add(&start[at]);
    for (size_t set = 0; set < count_; ++set) ranges_[set] = range_of(sets_[set]);
  }

  std::vector<Word> search() {
    // A small design gets more rounds, and then more starts, in about the same time.
    const size_t places = count_ * cells_;
    const size_t affordable = kVisits / std::max(places, design_.words.count / kPricedPerVisit);
    const size_t rounds = std::clamp<size_t>(affordable, places > 3000 ? 6 : 16, 30);
    starts_ = std::clamp<size_t>(affordable / rounds, 1, 12);
    for (start_ = 0; start_ < starts_; ++start_) {
      balance_.relax();
      for (size_t round = 0, last_gain = 0; round < 2 * rounds; ++round) {
        done_ = static_cast<double>(round) / static_cast<double>(rounds);
        // Further rounds are for gaps that are still too wide, if they are narrow or narrowing.
        const bool is_stuck = starts_ == 1 && best_excess_ > 0.02 && round > last_gain + rounds / 3;
        if (done_ >= 1 && (best_excess_ == 0 || is_stuck)) break;
        const double before = best_excess_;
        play_round(rounds);
        if (best_excess_ < 0.95 * before) last_gain = round;
      }
    }
    return best_;
  }

 private:
  void poll() {
    run_.poll((static_cast<double>(start_) + std::min(done_, 1.0)) / static_cast<double>(starts_));
  }

  void play_round(size_t rounds) {
    balance_.recentre(sets_.members());
    balance_.price(prices_);
    for (size_t cell = 0; cell < cells_; ++cell) sets_.tree(cell).set_prices(prices_);
    if (done_ < 0.7) relocate(kRelocations / (rounds * starts_) + count_ / 4);
    shortlist();
    noise_ = typical_range() * std::max(0.6 - done_ / 1.5, done_ < 1 ? 0.0 : 0.2);
    for (size_t sweep = 0; sweep < kSweeps; ++sweep) {
      for (size_t set = 0; set < count_; ++set) {
        for (size_t cell = 0; cell < cells_; ++cell) {
          // With few sets, one move can decide whether the gaps are closed.
          if (improve(set, cell) && count_ <= kFewSets) keep_if_best();
        }
        if (set % 64 == 0) poll();
      }
      keep_if_best();
      for (size_t cell = 0; cell < cells_ && done_ >= 0.8 && best_excess_ > 0; ++cell) {
        if (kFewestForPairs <= count_ && count_ <= kMostForPairs) improve_two(cell);
      }
      const double step = 1 / static_cast<double>(rounds * kSweeps);
      const bool is_late = done_ >= 0.6;
      balance_.adapt(1 + (is_late ? 20 : 3) * step, is_late ? 1 - 5 * step : 1);
    }
  }

  double range_of(const Word* set) {
    box_.enclose(set, cells_);
    return box_.range();
  }

  double sum_over(const Word* set, const double* by_word) const {
    return std::accumulate(set, set + cells_, 0.0,
                           [&](double sum, Word w) { return sum + by_word[w]; });
  }

  // Of one variable in one set.
  double typical_range() const {
    const double sum = std::accumulate(ranges_.begin(), ranges_.end(), 0.0);
    return sum / static_cast<double>(count_ * std::max<size_t>(design_.matched, 1));
  }

  void keep_if_best() {
    const double excess = balance_.excess();
    double costs = 0;
    for (const Word word : sets_.members()) costs += design_.words.costs[word];
    costs /= static_cast<double>(count_ * std::max<size_t>(design_.matched, 1));
    // Any excess at all counts, so that a result within the gaps beats one that is nearly so.
    const double score = typical_range() + costs + kExcessWeight * excess + (excess > 0 ? 0.05 : 0);
    if (score < best_score_) best_score_ = score, best_excess_ = excess, best_ = sets_.members();
  }

  // Builds sets round free words of the smallest cell, to take the places of the dearest sets.
  void relocate(size_t attempts) {
    std::vector<std::pair<double, size_t>> dearest;
    for (size_t set = 0; set < count_; ++set) {
      if (sets_.has_forced(sets_[set])) continue;
      dearest.emplace_back(-ranges_[set] - sum_over(sets_[set], prices_.data()), set);
    }
    std::sort(dearest.begin(), dearest.end());
    size_t replaced = 0;
    for (size_t attempt = 0; attempt < attempts && replaced < dearest.size(); ++attempt) {
      if (attempt % 64 == 0) poll();
      const Word anchor = next_anchor();
      if (sets_.holder(anchor) != kNone) continue;
      if (!sets_.build(anchor, {2, 2 * cells_}, random_, built_.data())) continue;
      // Tightening seldom saves half a set's range.
      const double bar = ranges_[dearest[replaced].second] / 2 - dearest[replaced].first;
      if (range_of(built_.data()) + sum_over(built_.data(), prices_.data()) > bar) continue;
      tighten_built();
      const double range = range_of(built_.data());
      const double cost = range + sum_over(built_.data(), design_.words.costs);
      double least = 0;
      size_t chosen = dearest.size();
      for (size_t at = replaced; at < std::min(replaced + 8, dearest.size()); ++at) {
        const size_t set = dearest[at].second;
        const double change = cost - ranges_[set] - sum_over(sets_[set], design_.words.costs) +
                              balance_.change(sets_[set], built_.data());
        if (change < least) least = change, chosen = at;
      }
      if (chosen == dearest.size()) continue;
      const size_t set = dearest[chosen].second;
      for (size_t cell = 0; cell < cells_; ++cell) replace(set, cell, built_[cell]);
      ranges_[set] = range;
      std::rotate(&dearest[replaced++], &dearest[chosen], &dearest[chosen] + 1);
    }
  }

  Word next_anchor() {
    if (anchors_.empty()) {
      const size_t cell = sets_.by_size()[0];
      anchors_.resize(design_.starts[cell + 1] - design_.starts[cell]);
      std::iota(anchors_.begin(), anchors_.end(), design_.starts[cell]);
      random_.shuffle(anchors_);
    }
    const Word anchor = anchors_.back();
    anchors_.pop_back();
    return anchor;
  }

  // The first words of a new set were chosen before the last were known.
  void tighten_built() {
    const std::int32_t* const families = design_.words.families;
    for (size_t turn = 1; turn <= cells_; ++turn) {
      const size_t cell = sets_.by_size()[turn % cells_];
      box_.enclose(built_.data(), cell);
      Word word;
      if (sets_.tree(cell).best(box_.query(), kFree, 1, &word) &&
          box_.range_with(word) < kInfinity &&
          std::none_of(built_.begin(), built_.end(),
                       [&](Word w) { return families[w] == families[word]; })) {
        built_[cell] = word;
      }
    }
  }

  Word* shortlist_of(size_t set, size_t cell) {
    return &shortlists_[(set * cells_ + cell) * kListed];
  }

  // For each place: the best free words, then the best in any set.
  void shortlist() {
    for (size_t cell = 0; cell < cells_; ++cell) {
      for (size_t set = 0; set < count_; ++set) {
        Word* const words = shortlist_of(set, cell);
        box_.enclose(sets_[set], cell);
        const Query query = box_.query();
        size_t found = sets_.tree(cell).best(query, kFree, kFreeListed, words);
        found += sets_.tree(cell).best(query, kTaken, kListed - found, words + found);
        std::fill(words + found, words + kListed, kNone);
        if (set % 64 == 0) poll();
      }
    }
  }

  void replace(size_t set, size_t cell, Word word) {
    balance_.move(cell, sets_[set][cell], word);
    sets_.replace(set, cell, word);
  }

  // What choosing `in` for `out` adds, apart from ranges. Infinite if that is not allowed.
  double entry_cost(size_t cell, Word out, Word in) const {
    if (sets_.holder(in) != kNone || design_.words.forced[out]) return kInfinity;
    return design_.words.costs[in] - design_.words.costs[out] + balance_.change(cell, out, in);
  }

  // Gives one place a free word, or another set's word. That set gets this one's, or a free word.
  bool improve(size_t set, size_t cell) {
    const Word own = sets_[set][cell];
    box_.enclose(sets_[set], cell);
    double least = 0;
    Word chosen = kNone, refill = kNone;
    const auto consider = [&](double change, Word word, Word in_its_place) {
      if (change - noise_ >= least) return;
      change -= noise_ * random_.uniform();
      if (change < least) least = change, chosen = word, refill = in_its_place;
    };
    // Another set's word must suit this one, unless the gaps are proving hard to close.
    const double reach = done_ >= 0.8 && best_excess_ > 0 ? kInfinity : noise_ / 2;
    const Word* const words = shortlist_of(set, cell);
    for (size_t at = 0; at < kListed && words[at] != kNone; ++at) {
      const Word word = words[at];
      if (word == own) continue;
      const double change = box_.range_with(word) - ranges_[set];
      if (sets_.holder(word) != word) {
        consider(change + entry_cost(cell, own, word), word, kNone);
      } else if (change < reach) {
        const size_t other = sets_.set_of(word);
        other_box_.enclose(sets_[other], cell);
        consider(change + other_box_.range_with(own) - ranges_[other], word, own);
        const Word* const spares = shortlist_of(other, cell);
        for (size_t next = 0; next < kFreeListed && spares[next] != kNone; ++next) {
          const Word spare = spares[next];
          consider(
              change + other_box_.range_with(spare) - ranges_[other] + entry_cost(cell, own, spare),
              word, spare);
        }
      }
    }
    if (chosen == kNone) return false;
    ranges_[set] = box_.range_with(chosen);
    if (refill != own) {
      replace(set, cell, refill == kNone ? chosen : refill);
      // The word that leaves is the likeliest to be wanted back.
      Word* const listed = shortlist_of(set, cell);
      if (std::find(listed, listed + kListed, own) == listed + kListed) {
        *std::find(listed, listed + kListed, chosen) = own;
      }
    }
    if (refill == kNone) return true;
    const size_t other = sets_.set_of(chosen);
    sets_.exchange(set, other, cell);
    ranges_[other] = range_of(sets_[other]);
    return true;
  }

  // The last of a gap is often too fine for any one word, but not for two whose effects cancel.
  void improve_two(size_t cell) {
    std::vector<Replacement> options;
    for (size_t set = 0; set < count_; ++set) {
      box_.enclose(sets_[set], cell);
      const Word own = sets_[set][cell], *const words = shortlist_of(set, cell);
      for (size_t at = 0; at < kFreeListed && words[at] != kNone; ++at) {
        const Word word = words[at];
        const double change = box_.range_with(word) - ranges_[set] + entry_cost(cell, own, word);
        if (change < kInfinity) options.push_back({set, own, word, change});
      }
    }
    for (const Replacement& made : balance_.best_pair(options)) {
      replace(made.set, cell, made.in);
      ranges_[made.set] = range_of(sets_[made.set]);
    }
    keep_if_best();
    poll();
  }

  Run& run_;
  const Design& design_;
  size_t cells_, count_;
  Sets sets_;
  Balance balance_;
  Random random_;
  Box box_, other_box_;
  std::vector<double> prices_;
  std::vector<Word> shortlists_;
  std::vector<double> ranges_;
  std::vector<Word> built_, anchors_, best_;
  size_t start_ = 0, starts_ = 1;
  double done_ = 0, noise_ = 0, best_score_ = kInfinity, best_excess_ = kInfinity;
};

}  // namespace

std::vector<Word> match_sets(Run& run, const Design& design, const std::vector<Word>& start,
                             double mean_gap, double sd_gap) {
  if (start.empty()) return start;
  return Matching(run, design, start, mean_gap, sd_gap).search();
}

}  // namespace affectcore::selection
