// The k best neighbours so far of each query.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "cosine/tile.hpp"

namespace affectcore::cosine {

class Best {
 public:
  // A candidate whose bound is within `margin` of the k-th best must still be scored.
  Best(std::size_t queries, std::size_t k, float margin)
      : k_(k), margin_(margin), heaps_(queries * k), floors_(queries + kBlock, kNone) {}

  const float* floors(std::size_t first_query) const { return floors_.data() + first_query; }

  // For a zero vector, which no bound should get past.
  void close(std::size_t query) { floors_[query] = std::numeric_limits<float>::infinity(); }

  // NaN is never kept.
  void offer(std::size_t query, std::size_t index, float similarity) {
    const Entry entry{similarity, static_cast<std::int64_t>(index)};
    Entry* heap = &heaps_[query * k_];
    if (!better(entry, heap[0])) return;
    std::size_t place = 0;
    for (std::size_t child = 1; child < k_; place = child, child = 2 * child + 1) {
      if (child + 1 < k_ && better(heap[child], heap[child + 1])) ++child;
      if (!better(entry, heap[child])) break;
      heap[place] = heap[child];
    }
    heap[place] = entry;
    floors_[query] = heap[0].similarity - margin_;
  }

  void write(std::size_t query, std::int64_t* indices, float* similarities) {
    Entry* heap = &heaps_[query * k_];
    std::sort(heap, heap + k_, better);
    for (std::size_t rank = 0; rank < k_; ++rank) {
      indices[query * k_ + rank] = heap[rank].index;
      similarities[query * k_ + rank] =
          heap[rank].index < 0 ? std::numeric_limits<float>::quiet_NaN() : heap[rank].similarity;
    }
  }

 private:
  static constexpr float kNone = -2;  // Below every cosine.

  struct Entry {
    float similarity = kNone;
    std::int64_t index = -1;
  };

  static bool better(const Entry& a, const Entry& b) {
    return a.similarity > b.similarity || (a.similarity == b.similarity && a.index < b.index);
  }

  std::size_t k_;
  float margin_;
  std::vector<Entry> heaps_;  // The worst of each query's entries is first.
  std::vector<float> floors_;
};

}  // namespace affectcore::cosine
