#include "selection/tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "selection/random.hpp"

namespace affectcore::selection {
namespace {

constexpr float kAbsent = std::numeric_limits<float>::infinity();
constexpr float kFar = std::numeric_limits<float>::max();

float least_of_block(const float* entries) {
  float least[4] = {entries[0], entries[1], entries[2], entries[3]};
  for (size_t at = 4; at < kFan; ++at) least[at % 4] = std::min(least[at % 4], entries[at]);
  return std::min(std::min(least[0], least[1]), std::min(least[2], least[3]));
}

size_t slot(size_t entry, size_t variable, size_t variables) {
  return (entry / kFan * variables + variable) * kFan + entry % kFan;
}

// The variable along which the words lie farthest apart. A tight tolerance counts for more.
size_t widest(const Design& design, const Word* words, size_t count) {
  size_t chosen = 0;
  double most = -1;
  for (size_t v = 0; v < design.words.variables; ++v) {
    double sum = 0, squares = 0, seen = 0;
    for (size_t at = 0; at < count; at += 1 + count / 32, ++seen) {
      const double value = design.words.row(words[at])[v];
      sum += value, squares += value * value;
    }
    const double unit = std::clamp(design.tolerances[v], 0.1, 1.0);
    const double width = (squares - sum * sum / seen) / (unit * unit);
    if (width > most) most = width, chosen = v;
  }
  return chosen;
}

}  // namespace

Tree::Tree(const Design& design, size_t cell)
    : first_(design.starts[cell]), words_(design.starts[cell + 1] - first_) {
  const size_t count = words_.size(), variables = design.words.variables;
  std::iota(words_.begin(), words_.end(), first_);
  Random(design.seed + cell).shuffle(words_);
  if (variables > 0) arrange(design, 0, count);

  places_.resize(count);
  prices_.resize(count);
  add_level(count, variables);
  for (size_t place = 0; place < count; ++place) {
    const Word word = words_[place];
    places_[word - first_] = static_cast<Word>(place);
    boxes_[0].price[kFree][place] = prices_[place] = static_cast<float>(design.words.costs[word]);
    for (size_t v = 0; v < variables; ++v) {
      const size_t at = slot(place, v, variables);
      boxes_[0].low[at] = boxes_[0].high[at] = static_cast<float>(design.words.row(word)[v]);
    }
  }
  for (size_t entries = count; entries > kFan; entries = ceil_div(entries, kFan)) {
    add_level(ceil_div(entries, kFan), variables);
    Boxes &below = boxes_[boxes_.size() - 2], &above = boxes_.back();
    for (size_t entry = 0; entry < entries; ++entry) {
      for (size_t v = 0; v < variables; ++v) {
        const size_t from = slot(entry, v, variables), to = slot(entry / kFan, v, variables);
        above.low[to] = std::min(above.low[to], below.low[from]);
        above.high[to] = std::max(above.high[to], below.high[from]);
      }
    }
  }
  gather_prices(kFree);
  boxes_[0].high = {};  // A word is a box whose ends coincide.
  for (const Status status : {kFree, kTaken}) {
    for (const Boxes& boxes : boxes_) {
      const float* const high = (boxes.high.empty() ? boxes.low : boxes.high).data();
      levels_[status].push_back({boxes.low.data(), high, boxes.price[status].data()});
    }
  }
}

// Halves the words again and again, always between whole blocks.
void Tree::arrange(const Design& design, size_t begin, size_t end) {
  const size_t count = end - begin;
  if (count <= kFan) return;
  size_t unit = kFan;
  while (unit * kFan < count) unit *= kFan;
  const size_t left = ceil_div(count, unit) / 2 * unit;
  Word* const words = words_.data() + begin;
  const size_t v = widest(design, words, count);

  // A stable partition, as the order that nth_element leaves depends on the standard library.
  {
    std::vector<double> values(count);
    for (size_t at = 0; at < count; ++at) values[at] = design.words.row(words[at])[v];
    std::vector<double> ranked = values;
    std::nth_element(ranked.begin(), ranked.begin() + left, ranked.end());
    const double pivot = ranked[left];
    size_t ties = std::count(ranked.begin(), ranked.begin() + left, pivot);
    const std::vector<Word> before(words, words + count);
    for (size_t at = 0, lower = 0, upper = left; at < count; ++at) {
      const bool tied = values[at] == pivot && ties > 0;
      ties -= tied;
      const bool goes_left = tied | (values[at] < pivot);
      words[goes_left ? lower : upper] = before[at];
      lower += goes_left, upper += !goes_left;
    }
  }
  arrange(design, begin, begin + left);
  arrange(design, begin + left, end);
}

void Tree::add_level(size_t entries, size_t variables) {
  const size_t padded = std::max<size_t>(ceil_div(entries, kFan), 1) * kFan;
  Boxes& boxes = boxes_.emplace_back();
  boxes.low.assign(padded * variables, kFar);
  boxes.high.assign(padded * variables, -kFar);
  for (auto& price : boxes.price) price.assign(padded, kAbsent);
}

void Tree::gather_prices(Status status) {
  for (size_t level = 1; level < boxes_.size(); ++level) {
    const std::vector<float>& below = boxes_[level - 1].price[status];
    for (size_t block = 0; block < below.size() / kFan; ++block) {
      boxes_[level].price[status][block] = least_of_block(&below[block * kFan]);
    }
  }
}

void Tree::set_status(Word word, Status status) {
  const size_t place = places_[word - first_];
  for (const Status each : {kFree, kTaken}) {
    float price = each != status ? kAbsent : status == kFree ? prices_[place] : 0;
    size_t entry = place;
    for (Boxes& boxes : boxes_) {
      if (std::exchange(boxes.price[each][entry], price) == price) break;
      entry /= kFan;
      price = least_of_block(&boxes.price[each][entry * kFan]);
    }
  }
}

void Tree::set_prices(const std::vector<double>& prices) {
  std::vector<float>& offered = boxes_[0].price[kFree];
  for (size_t place = 0; place < words_.size(); ++place) {
    prices_[place] = static_cast<float>(prices[words_[place]]);
    if (offered[place] != kAbsent) offered[place] = prices_[place];
  }
  gather_prices(kFree);
}

size_t Tree::best(const Query& query, Status status, size_t most, Word* into) const {
  static const auto search = AFFECTCORE_DISPATCH(search_tree);
  float scores[kLongestShortlist];
  std::fill_n(scores, most, kAbsent);
  search(levels_[status].data(), boxes_.size() - 1, 0, query, {most, scores, into});
  size_t found = 0;
  for (; found < most && scores[found] != kAbsent; ++found) into[found] = words_[into[found]];
  return found;
}

}  // namespace affectcore::selection
