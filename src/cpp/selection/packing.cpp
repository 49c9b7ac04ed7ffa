// As many sets as the tolerances allow: a set-packing problem, so the search is a local one.
//
// Each word of the smallest cell in turn anchors a set of free words. After that, a word that was
// left out takes its partners from other sets, those sets are built anew from what is free, and the
// change stands unless it loses a set. Changes that gain nothing free other words for later ones.
#include <numeric>

#include "selection/sets.hpp"

namespace affectcore::selection {
namespace {

class Packing {
 public:
  Packing(Run& run, const Design& design, size_t wanted)
      : run_(run),
        design_(design),
        cells_(design.cells()),
        wanted_(wanted),
        sets_(run, design),
        random_(design.seed),
        built_(cells_) {}

  std::vector<Word> search(double patience) {
    place_forced();
    const size_t smallest = sets_.by_size()[0];
    std::vector<Word> anchors(design_.starts[smallest + 1] - design_.starts[smallest]);
    std::iota(anchors.begin(), anchors.end(), design_.starts[smallest]);
    random_.shuffle(anchors);
    for (size_t at = 0; at < anchors.size() && sets_.size() < wanted_; ++at) {
      add_from(anchors[at], false);
      run_.poll(0.5 * static_cast<double>(at) / static_cast<double>(anchors.size()));
    }
    const size_t work = 150'000 / cells_ + anchors.size();
    improve(anchors, static_cast<size_t>(patience * static_cast<double>(work)));
    return sets_.members();
  }

 private:
  bool add_from(Word anchor, bool varies) {
    if (sets_.holder(anchor) != kNone) return false;
    // The closest words nearly always serve, and are found sooner than many.
    const bool found = !varies && sets_.build(anchor, {2, cells_}, random_, built_.data());
    if (!found && !sets_.build(anchor, {8, 6 * cells_, false, varies}, random_, built_.data())) {
      return false;
    }
    sets_.add(built_.data());
    return true;
  }

  // Forced words go first. If they outnumber the sets, they must be each other's partners.
  void place_forced() {
    std::vector<Word> forced;
    std::vector<double> prices(design_.words.count);
    for (Word word = 0; word < design_.starts.back(); ++word) {
      if (design_.words.forced[word]) forced.push_back(word), prices[word] = -1000;
    }
    if (forced.size() > wanted_) {
      for (size_t cell = 0; cell < cells_; ++cell) sets_.tree(cell).set_prices(prices);
    }
    const auto is_left = [&](Word word) { return sets_.holder(word) == kNone; };
    for (size_t attempt = 0; attempt < 200; ++attempt) {
      for (const Word word : forced) {
        if (sets_.size() < wanted_ && is_left(word) &&
            sets_.build(word, {kLongestShortlist, 200 * cells_, false, attempt > 0}, random_,
                        built_.data())) {
          sets_.add(built_.data());
        }
        run_.poll(0);
      }
      // Those left out go first in the next attempt, unless they have no partners even then.
      const bool is_hopeless = !forced.empty() && is_left(forced[0]);
      const auto placed = std::stable_partition(forced.begin(), forced.end(), is_left);
      if (placed == forced.begin() || is_hopeless || attempt == 199) return;
      while (sets_.size() > 0) sets_.remove(0);
    }
  }

  void improve(std::vector<Word>& anchors, size_t work) {
    for (size_t step = 0, last_gain = 0; step < work; ++step) {
      const size_t count = sets_.size();
      // Every set needs an anchor, so that many are the most possible.
      if (count >= std::min(wanted_, anchors.size())) return;
      if (step - last_gain > 400 * anchors.size()) return;
      size_t at = random_.below(anchors.size());
      // A second draw favours the words that are left out.
      if (sets_.holder(anchors[at]) != kNone) at = random_.below(anchors.size());
      if (sets_.build(anchors[at], {32, 20 * cells_, true, true}, random_, built_.data())) {
        displace();
      } else if (sets_.was_exhaustive()) {
        anchors[at] = anchors.back();
        anchors.pop_back();
      }
      if (sets_.size() > count) last_gain = step;
      run_.poll(0.5 + 0.5 * static_cast<double>(step) / static_cast<double>(work));
    }
  }

  // Adds the set just built, at the expense of those that hold its words.
  void displace() {
    const size_t before = sets_.size();
    removed_.clear();
    for (const Word word : built_) {
      if (sets_.holder(word) == kNone) continue;
      const size_t set = sets_.set_of(sets_.holder(word));
      removed_.insert(removed_.end(), sets_[set], sets_[set] + cells_);
      sets_.remove(set);
    }
    const size_t kept = sets_.size();
    sets_.add(built_.data());
    const auto is_lost = [&](Word word) {
      return design_.words.forced[word] && sets_.holder(word) == kNone;
    };
    for (const Word word : removed_) {
      if (is_lost(word) && sets_.size() < wanted_) add_from(word, true);
    }
    for (size_t at = sets_.by_size()[0]; at < removed_.size(); at += cells_) {
      if (sets_.size() < wanted_) add_from(removed_[at], true);
    }
    if (sets_.size() >= before && std::none_of(removed_.begin(), removed_.end(), is_lost)) return;
    while (sets_.size() > kept) sets_.remove(sets_.size() - 1);
    for (size_t at = 0; at < removed_.size(); at += cells_) sets_.add(&removed_[at]);
  }

  Run& run_;
  const Design& design_;
  size_t cells_, wanted_;
  Sets sets_;
  Random random_;
  std::vector<Word> built_, removed_;
};

}  // namespace

std::vector<Word> pack_sets(Run& run, const Design& design, size_t wanted, double patience) {
  return Packing(run, design, wanted).search(patience);
}

}  // namespace affectcore::selection
