#include "stepwise/search.hpp"

#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

namespace affectcore::stepwise {
namespace {

using std::size_t;

// Residuals below this share of y's sum of squares are rounding, which must not choose terms.
constexpr double kPerfectFit = 1e-24;

// The change whose effect is greatest (sign 1) or least (sign -1); the earliest on a tie.
std::optional<Change> best(const std::vector<Change>& changes, double sign) {
  std::optional<Change> leader;
  for (const Change& change : changes) {
    if (!leader || sign * (change.effect - leader->effect) > change.rounding + leader->rounding) {
      leader = change;
    }
  }
  return leader;
}

// A search that proceeds one short move at a time, so that it can be interrupted.
class Search {
 public:
  Search(const Problem& problem, Direction direction, Criterion criterion)
      : criterion_(criterion),
        terms_(problem.terms),
        factor_(problem, {direction != Direction::forward,
                          direction == Direction::forward || direction == Direction::both}),
        least_squares_(
            std::max(kPerfectFit * factor_.residual_squares(), std::numeric_limits<double>::min())),
        unentered_(direction == Direction::forward ? 0 : terms_),
        restarts_(direction == Direction::backward_forward),
        original_(terms_) {
    std::iota(original_.begin(), original_.end(), size_t{0});
  }

  // False once the search is over.
  bool advance() {
    if (unentered_ > 0) {
      enter(terms_ - unentered_--);
    } else if (path_.empty()) {
      record(Step::start, 0);
      for (size_t i = aliased_.size(); i-- > 0;) record(Step::drop, aliased_[i]);
    } else if (!improve()) {
      if (!restarts_) return false;
      restarts_ = false;
      original_ = factor_.model();
      factor_ = factor_.restarted();
      record(Step::start, 0);
    }
    return true;
  }

  Selection result() const {
    Selection selection{{}, std::vector<double>(terms_), path_};
    const auto solved = factor_.coefficients();
    for (const size_t term : factor_.model()) {
      selection.terms.push_back(original_[term]);
      selection.coefficients[original_[term]] = solved[term];
    }
    return selection;
  }

 private:
  double aic(double squares, size_t size) const {
    const double n = criterion_.observations;
    return n * std::log(std::max(squares, least_squares_) / n) +
           criterion_.penalty * static_cast<double>(size + 1);
  }

  void record(Step::Action action, size_t term) {
    path_.push_back({action, term, aic(factor_.residual_squares(), factor_.size())});
  }

  void enter(size_t term) {
    if (factor_.adds_rank(term)) {
      factor_.add(term);
    } else {
      aliased_.push_back(term);
    }
  }

  // Makes the best change, if that beats none. A tie goes to no change, and then to the drop.
  bool improve() {
    const double squares = factor_.residual_squares(), now = path_.back().aic;
    const auto drop = factor_.moves().drops ? best(factor_.drops(), -1) : std::nullopt;
    const auto add = factor_.moves().adds ? best(factor_.adds(), 1) : std::nullopt;
    const size_t size = factor_.size();
    const double dropped = drop ? aic(squares + drop->effect * drop->effect, size - 1) : now;
    const double added = add ? aic(squares - add->effect * add->effect, size + 1) : now;
    if (add && added < std::min(dropped, now)) {
      factor_.add(add->term);
      record(Step::add, original_[add->term]);
    } else if (drop && dropped < now) {
      factor_.drop(drop->term);
      record(Step::drop, original_[drop->term]);
    }
    // Judged on the updated factor, so that rounding cannot send the search round in circles.
    return path_.back().aic < now;
  }

  Criterion criterion_;
  size_t terms_;
  Factor factor_;
  double least_squares_;
  size_t unentered_;  // Terms of the full model that the factor has yet to see.
  bool restarts_;
  std::vector<size_t> original_;  // The problem's number for each of the factor's terms.
  std::vector<size_t> aliased_;
  std::vector<Step> path_;
};

}  // namespace

std::vector<Selection> select(Run& run, const std::vector<Problem>& problems, Direction direction,
                              Criterion criterion) {
  using Clock = std::chrono::steady_clock;
  struct Slot {
    size_t problem;
    std::optional<Search> search;
  };
  std::vector<Selection> selections(problems.size());
  std::vector<Slot> slots(std::min(run.threads(), problems.size()));
  std::atomic<size_t> begun{0}, finished{0};
  Run unobserved(run.threads());
  // One wide search can take seconds, so the threads pause now and then for the observer.
  while (finished < problems.size()) {
    const auto pause = Clock::now() + std::chrono::milliseconds(50);
    parallel_for(unobserved, slots.size(), [&](size_t index, size_t) {
      auto& [problem, search] = slots[index];
      do {
        if (!search) {
          if ((problem = begun++) >= problems.size()) return;
          search.emplace(problems[problem], direction, criterion);
        }
        if (!search->advance()) {
          selections[problem] = search->result();
          search.reset();
          ++finished;
        }
      } while (Clock::now() < pause);
    });
    run.poll(static_cast<double>(finished) / static_cast<double>(problems.size()));
  }
  return selections;
}

}  // namespace affectcore::stepwise
