#include "selection/kernels.hpp"

#include "simd/lanes.hpp"

namespace affectcore::selection::AFFECTCORE_ISA {

using namespace simd::AFFECTCORE_ISA;
using std::size_t;

namespace {

constexpr size_t kParts = kFan / kLanes;

// A bit for each of a block's entries that is under `limit`.
unsigned under(const float* entries, float limit) {
  std::uint64_t others = 0;
  for (size_t part = 0; part < kParts; ++part) {
    others |= at_least(load(entries + part * kLanes), splat(limit)) << (part * kLanes);
  }
  return static_cast<unsigned>(~others) & ((1u << kFan) - 1);
}

// Stores the least score of any word in each entry. Returns a bit for those inside the window.
unsigned bound_scores(const Level& level, size_t block, const Query& query, float* bounds) {
  Floats scores[kParts], outside[kParts] = {};
  for (size_t part = 0; part < kParts; ++part) {
    scores[part] = load(level.price + block * kFan + part * kLanes);
  }
  for (size_t v = 0; v < query.variables; ++v) {
    const size_t at = (block * query.variables + v) * kFan;
    for (size_t part = 0; part < kParts; ++part) {
      const Floats low = load(level.low + at + part * kLanes);
      const Floats high = load(level.high + at + part * kLanes);
      outside[part] = larger(outside[part], larger(query.least[v] - high, low - query.most[v]));
      if (v < query.matched) {
        scores[part] += larger(larger(query.low[v] - high, low - query.high[v]), Floats{});
      }
    }
  }
  std::uint64_t inside = 0;
  for (size_t part = 0; part < kParts; ++part) {
    store(bounds + part * kLanes, scores[part]);
    inside |= at_least(Floats{}, outside[part]) << (part * kLanes);
  }
  return static_cast<unsigned>(inside);
}

}  // namespace

void search_tree(const Level* levels, size_t level, size_t block, const Query& query,
                 const Shortlist& best) {
  float bounds[kFan];
  unsigned open = bound_scores(levels[level], block, query, bounds);
  while (open &= under(bounds, best.scores[best.size - 1])) {
    int next = __builtin_ctz(open);
    float least = bounds[next];
    for (unsigned rest = open & (open - 1); rest; rest &= rest - 1) {
      const int entry = __builtin_ctz(rest);
      next = bounds[entry] < least ? entry : next;
      least = bounds[entry] < least ? bounds[entry] : least;
    }
    open &= ~(1u << next);
    if (level > 0) {
      search_tree(levels, level - 1, block * kFan + next, query, best);
      continue;
    }
    size_t at = best.size - 1;
    for (; at > 0 && best.scores[at - 1] > least; --at) {
      best.scores[at] = best.scores[at - 1];
      best.places[at] = best.places[at - 1];
    }
    best.scores[at] = least;
    best.places[at] = static_cast<std::int32_t>(block * kFan + next);
  }
}

size_t items_near(const float* blocks, size_t block_count, size_t features, const float* point,
                  float limit, std::int32_t* items, float* distances) {
  size_t found = 0;
  for (size_t block = 0; block < block_count; ++block) {
    Floats sums[kParts] = {};
    for (size_t f = 0; f < features; ++f, blocks += kFan) {
      for (size_t part = 0; part < kParts; ++part) {
        const Floats apart = load(blocks + part * kLanes) - point[f];
        // `larger` keeps the product and the sum from fusing, which only some processors can do.
        sums[part] += larger(apart * apart, Floats{});
      }
    }
    float squares[kFan];
    for (size_t part = 0; part < kParts; ++part) store(squares + part * kLanes, sums[part]);
    for (unsigned near = under(squares, limit); near; near &= near - 1) {
      items[found] = static_cast<std::int32_t>(block * kFan + __builtin_ctz(near));
      distances[found++] = squares[__builtin_ctz(near)];
    }
  }
  return found;
}

}  // namespace affectcore::selection::AFFECTCORE_ISA
