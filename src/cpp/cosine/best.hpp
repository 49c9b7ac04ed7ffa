// The k best neighbours so far of each query.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <vector>

#include "cosine/tile.hpp"

namespace affectcore::cosine {

class Best {
 public:
  static constexpr std::size_t kMostRows = std::numeric_limits<std::uint32_t>::max();

  // A candidate whose bound is within `margin` of the k-th best must still be scored.
  Best(std::size_t queries, std::size_t k, float margin)
      : k_(k),
        margin_(margin),
        heaps_(queries * k, key(kNone, 0)),
        floors_(queries + kBlock, kNone) {}

  std::size_t k() const { return k_; }
  const float* floors(std::size_t first_query) const { return floors_.data() + first_query; }

  // For a zero vector, which no bound should get past.
  void close(std::size_t query) { floors_[query] = std::numeric_limits<float>::infinity(); }

  // NaN is never kept.
  void offer(std::size_t query, std::size_t index, float similarity) {
    const Key entry = key(similarity, index);
    Key* heap = &heaps_[query * k_];
    if (entry <= heap[0] || std::isnan(similarity)) return;
    std::size_t place = 0;
    for (std::size_t child = 1; child < k_; place = child, child = 2 * child + 1) {
      child += heap[std::min(child + 1, k_ - 1)] < heap[child];
      if (entry <= heap[child]) break;
      heap[place] = heap[child];
    }
    heap[place] = entry;
    floors_[query] = similarity_of(heap[0]) - margin_;
  }

  void write(std::size_t query, std::int64_t* indices, float* similarities) {
    Key* heap = &heaps_[query * k_];
    std::sort(heap, heap + k_, std::greater<>());
    for (std::size_t rank = 0; rank < k_; ++rank) {
      const bool exists = heap[rank] != key(kNone, 0);
      indices[query * k_ + rank] = exists ? std::int64_t{~std::uint32_t(heap[rank])} : -1;
      similarities[query * k_ + rank] =
          exists ? similarity_of(heap[rank]) : std::numeric_limits<float>::quiet_NaN();
    }
  }

 private:
  static constexpr float kNone = -2;  // Below every cosine.
  static constexpr std::uint32_t kSign = 1u << 31;

  // One integer that rises with the similarity and then falls with the index, so that the heap
  // needs few branches.
  using Key = std::uint64_t;

  static Key key(float similarity, std::size_t index) {
    std::uint32_t bits;
    std::memcpy(&bits, &similarity, sizeof bits);
    return Key{bits & kSign ? -bits : bits | kSign} << 32 | ~static_cast<std::uint32_t>(index);
  }

  static float similarity_of(Key entry) {
    const auto ordered = static_cast<std::uint32_t>(entry >> 32);
    const std::uint32_t bits = ordered & kSign ? ordered ^ kSign : -ordered;
    float similarity;
    std::memcpy(&similarity, &bits, sizeof bits);
    return similarity;
  }

  std::size_t k_;
  float margin_;
  std::vector<Key> heaps_;  // The worst of each query's entries is first.
  std::vector<float> floors_;
};

}  // namespace affectcore::cosine
