#include "selection/selection.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "bindings/bindings.hpp"

namespace affectcore::bindings {
namespace {

using selection::Word;
using std::size_t;

template <class T, class Test>
bool all(const Array<T>& array, Test test) {
  return std::all_of(array.data(), array.data() + array.size(), test);
}

bool is_table(const Array<double>& values) {
  return values.ndim() == 2 && values.shape(0) < std::numeric_limits<Word>::max() / 2 &&
         all(values, [](double value) { return std::abs(value) < 1e12; });
}

template <class Search>
Array<Word> searched(Search&& search) {
  std::vector<Word> found;
  {
    py::gil_scoped_release released;
    found = search();
  }
  return Array<Word>(static_cast<py::ssize_t>(found.size()), found.data());
}

// The checked arrays of the words that a search may choose.
struct Candidates {
  Candidates(Array<double> table, Array<double> word_costs, Array<Word> word_families,
             Array<bool> is_forced)
      : values(table), costs(word_costs), families(word_families), forced(is_forced) {
    require(is_table(values), "The values must be a matrix of finite numbers.");
    const py::ssize_t count = values.shape(0);
    require(costs.size() == count && families.size() == count && forced.size() == count &&
                all(costs, [](double cost) { return std::isfinite(cost); }) &&
                all(families, [&](Word family) { return 0 <= family && family < count; }),
            "Give each word a cost, a family and whether it is forced.");
  }

  selection::Candidates view() const {
    return {static_cast<size_t>(values.shape(0)),
            static_cast<size_t>(values.shape(1)),
            values.data(),
            costs.data(),
            families.data(),
            forced.data()};
  }

  Array<double> values, costs;
  Array<Word> families;
  Array<bool> forced;
};

selection::Design design_of(const Candidates& words, const Array<Word>& starts,
                            const Array<double>& tolerances, size_t matched, std::uint64_t seed) {
  const selection::Candidates view = words.view();
  const std::vector<Word> ends(starts.data(), starts.data() + starts.size());
  require(ends.size() > 1 && ends[0] == 0 && static_cast<size_t>(ends.back()) == view.count &&
              std::is_sorted(ends.begin(), ends.end()),
          "The cells must share out the words.");
  require(static_cast<size_t>(tolerances.size()) == view.variables && matched <= view.variables &&
              all(tolerances, [](double tolerance) { return tolerance >= 0; }),
          "Give each variable a tolerance.");
  return {view, ends, tolerances.data(), matched, seed};
}

Array<Word> pack_sets(Run& run, const Candidates& words, const Array<Word>& starts,
                      const Array<double>& tolerances, size_t matched, std::uint64_t seed,
                      size_t wanted, double patience) {
  const selection::Design design = design_of(words, starts, tolerances, matched, seed);
  return searched([&] { return selection::pack_sets(run, design, wanted, patience); });
}

Array<Word> match_sets(Run& run, const Candidates& words, const Array<Word>& starts,
                       const Array<double>& tolerances, size_t matched, std::uint64_t seed,
                       const Array<Word>& sets, double mean_gap, double sd_gap) {
  const selection::Design design = design_of(words, starts, tolerances, matched, seed);
  const std::vector<Word> start(sets.data(), sets.data() + sets.size());
  require(start.size() % design.cells() == 0, "A set needs a word of each cell.");
  for (size_t at = 0; at < start.size(); ++at) {
    const size_t cell = at % design.cells();
    require(design.starts[cell] <= start[at] && start[at] < design.starts[cell + 1],
            "A set needs a word of each cell.");
  }
  return searched([&] { return selection::match_sets(run, design, start, mean_gap, sd_gap); });
}

Array<Word> spread_evenly(Run& run, const Candidates& words, const Array<double>& targets,
                          std::uint64_t seed) {
  const selection::Candidates view = words.view();
  const std::vector<double> wanted(targets.data(), targets.data() + targets.size());
  std::vector<char> seen(view.count);
  size_t families = 0, forced = 0;
  for (size_t word = 0; word < view.count; ++word) {
    if (!std::exchange(seen[view.families[word]], true)) ++families, forced += view.forced[word];
  }
  require(
      view.variables > 0 && !wanted.empty() && forced <= wanted.size() && wanted.size() <= families,
      "Each target needs a family, and each forced word a target.");
  return searched([&] { return selection::spread_evenly(run, view, wanted, seed); });
}

Array<Word> split_lists(Run& run, const Array<double>& values, const Array<Word>& levels,
                        size_t level_count, size_t lists, double gap, std::uint64_t seed) {
  require(is_table(values) && levels.ndim() == 2 && levels.shape(0) == values.shape(0) &&
              all(levels, [&](Word level) { return static_cast<size_t>(level) < level_count; }),
          "Give each item finite values and levels.");
  const auto count = static_cast<size_t>(values.shape(0));
  require(2 <= lists && lists <= count, "There must be two lists or more, and an item for each.");
  const selection::Split split{count,
                               static_cast<size_t>(values.shape(1)),
                               static_cast<size_t>(levels.shape(1)),
                               lists,
                               values.data(),
                               levels.data(),
                               level_count,
                               gap,
                               seed};
  return searched([&] { return selection::split_lists(run, split); });
}

}  // namespace

void register_selection(py::module_ module) {
  py::class_<Candidates>(module, "Candidates")
      .def(py::init<Array<double>, Array<double>, Array<Word>, Array<bool>>());
  module.def("pack_sets", &pack_sets);
  module.def("match_sets", &match_sets);
  module.def("spread_evenly", &spread_evenly);
  module.def("split_lists", &split_lists);
}

}  // namespace affectcore::bindings
