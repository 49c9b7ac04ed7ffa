// Numbers distinct strings from 1. Slots are small and keys dense, so that both stay in the cache.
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

  void prefetch(const Word& word) const { __builtin_prefetch(&slots_[hash(word) & mask_]); }

  Id add(const Word& word) {
    Id& slot = slots_[place_of(word)];
    if (slot != kAbsent) return slot;
    keys_.push_back({{word.head[0], word.head[1]}, bytes_.size(), word.text.size()});
    bytes_ += word.text;
    slot = size();
    // A collision costs a mispredicted branch, so the slots stay sparse while that is cheap.
    if (size() > slots_.size() / (slots_.size() < kManySlots ? 16 : 4)) grow();
    return size();
  }

  Id size() const { return static_cast<Id>(keys_.size() - 1); }

  std::string_view operator[](Id id) const {
    return {bytes_.data() + keys_[id].start, keys_[id].size};
  }

 private:
  static constexpr std::size_t kManySlots = 1 << 20;

  struct Key {
    std::uint64_t head[2];
    std::size_t start, size;
  };

  static std::size_t hash(const Word& word) {
    if (word.text.size() > Word::kHeadBytes) return std::hash<std::string_view>()(word.text);
    const auto product = static_cast<__uint128_t>(word.head[0] ^ 0x9E3779B97F4A7C15) *
                         (word.head[1] ^ 0xD6E8FEB86659FD93);
    return static_cast<std::size_t>(product >> 64 ^ product);
  }

  // The slot that holds the word, or else the empty one where it belongs.
  std::size_t place_of(const Word& word) const {
    for (std::size_t place = hash(word) & mask_;; place = (place + 1) & mask_) {
      const Id id = slots_[place];
      const Key& key = keys_[id];
      const std::uint64_t difference = (key.head[0] ^ word.head[0]) | (key.head[1] ^ word.head[1]) |
                                       (key.size ^ word.text.size());
      // One branch for "equal or empty", as which of them holds cannot be predicted.
      if (std::min<std::uint64_t>(difference, id) != 0) continue;
      if (word.text.size() <= Word::kHeadBytes) return place;
      if (id == kAbsent || (*this)[id] == word.text) return place;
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
  std::string bytes_;
};

}  // namespace affectcore::text
