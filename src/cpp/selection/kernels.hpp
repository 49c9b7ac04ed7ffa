// The scans behind the searches. They round alike on every instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace affectcore::selection {

// Entries to a block: the children of a node, or the words of a leaf.
constexpr std::size_t kFan = 16;

// One level of a tree, from the words up. Entry j is the box round block j of the level below.
struct Level {
  const float *low, *high;  // blocks x variables x kFan
  const float* price;       // The least in the box, and infinite if it has no word to offer.
};

// A word scores its price plus its distance from the box [low, high] in the first `matched`
// variables. It must lie in [least, most] in all of them.
struct Query {
  std::size_t variables, matched;
  const float *low, *high, *least, *most;
};

// The best words so far, in rising order of score. Unfilled places score infinity.
struct Shortlist {
  std::size_t size;
  float* scores;
  std::int32_t* places;
};

AFFECTCORE_KERNEL(void search_tree(const Level* levels, std::size_t level, std::size_t block,
                                   const Query& query, const Shortlist& best))

// Lists the items of `blocks` (each features x kFan) whose squared distance from `point` is under
// `limit`, with those distances, and returns their number.
AFFECTCORE_KERNEL(std::size_t items_near(const float* blocks, std::size_t block_count,
                                         std::size_t features, const float* point, float limit,
                                         std::int32_t* items, float* distances))

}  // namespace affectcore::selection
