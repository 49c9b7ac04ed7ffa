// Numbers distinct strings from 1; short ones that differ only in trailing zero bytes are the same.
// Slots are small and keys dense, so that both stay in the cache.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace affectcore::text {

// A string with its first bytes, padded with zeros, at hand in two registers.
struct Word {
  static constexpr std::size_t kHeadBytes = 16;

  std::uint64_t head[2];
  std::string_view text;

  static Word of(std::string_view text) {
    Word word{{0, 0}, text};
    std::copy_n(text.data(), std::min(text.size(), kHeadBytes), reinterpret_cast<char*>(word.head));
    return word;
  }
};

class WordTable {
 public:
  using Id = std::uint32_t;
  static constexpr Id kAbsent = 0;

  Id find(const Word& word) const { return slots_[place_of(word)]; }

  // A short word's look-up in steps, between which the memory of the next can reach the cache.
  std::size_t first_place(const std::uint64_t* head) const {
    const std::size_t place = hash_of_head(head) & mask_;
    __builtin_prefetch(&slots_[place]);
    return place;
  }

  Id likely_id(std::size_t place) const {
    __builtin_prefetch(&keys_[slots_[place]]);
    return slots_[place];
  }

  Id find_short(const std::uint64_t* head, std::size_t place) const {
    return slots_[next_place(head, place)];
  }

  Id add(const Word& word) {
    Id& slot = slots_[place_of(word)];
    if (slot != kAbsent) return slot;
    keys_.push_back({{word.head[0], word.head[1]}});
    ends_.push_back((bytes_ += word.text).size());
    slot = size();
    // A collision costs a mispredicted branch, so the slots stay sparse while that is cheap.
    if (size() > slots_.size() / (slots_.size() < kManySlots ? 16 : 4)) grow();
    return size();
  }

  Id size() const { return static_cast<Id>(keys_.size() - 1); }

  std::string_view operator[](Id id) const {
    return {bytes_.data() + ends_[id], ends_[id + 1] - ends_[id]};
  }

 private:
  static constexpr std::size_t kManySlots = 1 << 18;

  struct Key {
    std::uint64_t head[2];
  };

  static std::size_t hash_of_head(const std::uint64_t* head) {
    const auto product =
        static_cast<__uint128_t>(head[0] ^ 0x9E3779B97F4A7C15) * (head[1] ^ 0xD6E8FEB86659FD93);
    return static_cast<std::size_t>(product >> 64 ^ product);
  }

  // From `place` on, the first slot that is empty or has this head.
  std::size_t next_place(const std::uint64_t* head, std::size_t place) const {
    for (;; place = (place + 1) & mask_) {
      const Id id = slots_[place];
      const Key& key = keys_[id];
      const std::uint64_t difference = (key.head[0] ^ head[0]) | (key.head[1] ^ head[1]);
      // One branch for "equal or empty", as which of them holds cannot be predicted.
      if (std::min<std::uint64_t>(difference, id) == 0) return place;
    }
  }

  // The slot that holds the word, or else the empty one where it belongs.
  std::size_t place_of(const Word& word) const {
    if (word.text.size() < Word::kHeadBytes) {
      return next_place(word.head, hash_of_head(word.head) & mask_);
    }
    for (std::size_t place = std::hash<std::string_view>()(word.text);; ++place) {
      place = next_place(word.head, place & mask_);
      if (slots_[place] == kAbsent || (*this)[slots_[place]] == word.text) return place;
    }
  }

  void grow() {
    slots_.assign(2 * slots_.size(), kAbsent);
    mask_ = slots_.size() - 1;
    for (Id id = 1; id <= size(); ++id) {
      slots_[place_of({{keys_[id].head[0], keys_[id].head[1]}, (*this)[id]})] = id;
    }
  }

  std::size_t mask_ = 63;
  std::vector<Id> slots_ = std::vector<Id>(mask_ + 1);
  std::vector<Key> keys_ = std::vector<Key>(1);
  std::vector<std::size_t> ends_{0, 0};
  std::string bytes_;
};

}  // namespace affectcore::text
