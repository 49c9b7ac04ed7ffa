#include "selection/selection.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <set>

#include "check.hpp"
#include "selection/sets.hpp"

namespace affectcore::check {
namespace {

using namespace selection;

// Three cells of unequal size, with three variables and a category. Words come in families of two.
struct Example {
  static constexpr size_t kCount = 1501, kVariables = 4;
  std::vector<double> values = random_values<double>(kCount * kVariables, 1);
  std::vector<double> costs = random_values<double>(kCount, 2);
  std::vector<std::int32_t> families = std::vector<std::int32_t>(kCount);
  std::unique_ptr<bool[]> forced = std::make_unique<bool[]>(kCount);
  std::vector<double> tolerances{0.5, kInfinity, 0.8, 0};
  Design design{{kCount, kVariables, values.data(), costs.data(), families.data(), forced.get()},
                {0, 1000, 1150, kCount},
                tolerances.data(),
                3,
                7};

  Example() {
    for (size_t word = 0; word < kCount; ++word) {
      values[word * kVariables + 3] = values[word * kVariables + 3] < 0;
      costs[word] = std::abs(costs[word]) / 10;
      families[word] = static_cast<std::int32_t>(word % (kCount / 2 + 1));
    }
    forced[kCount / 2] = true;  // The one word that is alone in its family.
  }

  void expect_valid(const std::vector<Word>& sets) const {
    std::set<std::int32_t> seen;
    for (size_t at = 0; at < sets.size(); ++at) {
      const size_t cell = at % 3;
      expect(design.starts[cell] <= sets[at] && sets[at] < design.starts[cell + 1], "wrong cell");
      expect(seen.insert(families[sets[at]]).second, "a family was chosen twice");
      for (size_t v = 0; v < kVariables; ++v) {
        const double other = design.words.row(sets[at - cell + (cell + 1) % 3])[v];
        expect(std::abs(design.words.row(sets[at])[v] - other) <= tolerances[v], "too wide a set");
      }
    }
    expect(seen.count(kCount / 2) == 1, "the forced word is missing");
  }
};

const Check searching("a tree finds the words that widen a set least", [](Run&) {
  const Example example;
  Tree tree(example.design, 0);
  for (Word word = 0; word < 1000; word += 3) tree.set_status(word, kTaken);
  Box box(example.design);
  for (Word partner = 1000; partner < 1100; ++partner) {
    const Word set[] = {kNone, partner, kNone};
    box.enclose(set, 0);
    for (const Status status : {kFree, kTaken}) {
      const auto score = [&](Word word) {
        return box.range_with(word) + (status == kFree ? example.costs[word] : 0);
      };
      std::vector<double> scores;
      for (Word word = 0; word < 1000; ++word) {
        if ((word % 3 == 0) == (status == kTaken) && score(word) < kInfinity) {
          scores.push_back(score(word));
        }
      }
      std::sort(scores.begin(), scores.end());
      Word found[20];
      const size_t count = tree.best(box.query(), status, 20, found);
      expect(count == std::min<size_t>(scores.size(), 20), "a word was missed");
      for (size_t at = 0; at < count; ++at)
        expect_near(score(found[at]), scores[at], 1e-5, "score");
    }
  }
});

const Check matching("sets keep the rules, on any number of threads", [](Run& run) {
  const Example example;
  const Design& design = example.design;
  const std::vector<Word> all = pack_sets(run, design, 1000, 0.1);
  expect(all.size() == 150 * 3, "the smallest cell was not used up");
  example.expect_valid(all);

  const std::vector<Word> sets = match_sets(run, design, pack_sets(run, design, 40, 1), 0.01, 0.02);
  example.expect_valid(sets);
  for (size_t v = 0; v < 3; ++v) {
    double means[3] = {};
    for (size_t at = 0; at < sets.size(); ++at) means[at % 3] += design.words.row(sets[at])[v] / 40;
    const auto [low, high] = std::minmax_element(means, means + 3);
    expect_near(*high, *low, 0.01, "a cell's mean");
  }
  Run alone;
  expect(sets == match_sets(alone, design, pack_sets(alone, design, 40, 1), 0.01, 0.02),
         "threads changed the result");
});

const Check spreading("a spread meets its targets without correlation", [](Run& run) {
  Example example;
  for (size_t word = 0; word < Example::kCount; ++word) {
    double* const row = &example.values[word * Example::kVariables];
    row[0] = static_cast<double>(word) / 750 - 1;
    row[1] += row[0] / 2;
  }
  std::vector<double> targets;
  for (int at = 0; at <= 40; ++at) targets.push_back(at / 25.0 - 0.8);
  const std::vector<Word> words = spread_evenly(run, example.design.words, targets, 3);
  double product = 0;
  for (size_t at = 0; at < targets.size(); ++at) {
    const double* const row = example.design.words.row(words[at]);
    expect_near(row[0], targets[at], 0.04, "a word's value");
    product += row[0] * row[1] / 41;
  }
  expect_near(product, 0, 0.005, "the covariance");
});

const Check splitting("lists have equal shares and sums", [](Run& run) {
  constexpr size_t kCount = 1003, kLists = 5;
  std::vector<double> values = random_values<double>(kCount * 2, 3);
  std::vector<std::int32_t> levels(kCount * 2);
  double means[2] = {};
  for (size_t at = 0; at < values.size(); ++at) {
    means[at % 2] += values[at] / kCount;
    levels[at] = static_cast<std::int32_t>(at % 2 == 0 ? at / 2 % 3 : 3 + at / 2 % 7);
  }
  for (size_t at = 0; at < values.size(); ++at) values[at] -= means[at % 2];
  const auto lists =
      split_lists(run, {kCount, 2, 2, kLists, values.data(), levels.data(), 10, 1e-3, 5});
  double sums[kLists][2] = {};
  int tallies[10][kLists] = {};
  for (size_t at = 0; at < values.size(); ++at) {
    sums[lists[at / 2]][at % 2] += values[at];
    ++tallies[levels[at]][lists[at / 2]];
  }
  for (const auto& list : sums) expect_near(std::abs(list[0]) + std::abs(list[1]), 0, 0.4, "a sum");
  for (const auto& level : tallies) {
    const auto [low, high] = std::minmax_element(level, level + kLists);
    expect(*high - *low <= 1, "a category is shared unevenly");
  }
});

}  // namespace
}  // namespace affectcore::check
