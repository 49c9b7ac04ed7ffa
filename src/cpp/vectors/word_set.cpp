#include "vectors/word_set.hpp"

#include <algorithm>
#include <functional>

namespace affectcore::vectors {

std::uint64_t hash_word(std::string_view word) { return std::hash<std::string_view>{}(word); }

void WordSet::add(const std::vector<std::string_view>& words, bool* fresh) {
  make_room(ends_.size() + words.size());
  // The table outgrows the caches, so a group's slots are fetched before any is needed.
  constexpr std::size_t kGroup = 32;
  std::uint32_t hashes[kGroup];
  for (std::size_t first = 0; first < words.size(); first += kGroup) {
    const std::size_t count = std::min(kGroup, words.size() - first);
    for (std::size_t at = 0; at < count; ++at) {
      hashes[at] = static_cast<std::uint32_t>(hash_word(words[first + at]));
      __builtin_prefetch(&slots_[hashes[at] & (slots_.size() - 1)]);
    }
    for (std::size_t at = 0; at < count; ++at) {
      fresh[first + at] = add(words[first + at], hashes[at]);
    }
  }
}

bool WordSet::add(std::string_view word, std::uint32_t hash) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash & mask;
  for (; slots_[at].number != 0; at = (at + 1) & mask) {
    if (slots_[at].hash != hash) continue;
    const std::size_t begin = ends_[slots_[at].number - 1], end = ends_[slots_[at].number];
    if (std::string_view(letters_).substr(begin, end - begin) == word) return false;
  }
  slots_[at] = {hash, static_cast<std::uint32_t>(ends_.size())};
  letters_ += word;
  ends_.push_back(letters_.size());
  return true;
}

void WordSet::make_room(std::size_t count) {
  std::size_t size = std::max<std::size_t>(slots_.size(), 1024);
  while (size / 4 * 3 < count) size *= 2;
  if (size == slots_.size()) return;
  std::vector<Slot> larger(size);
  for (const Slot& slot : slots_) {
    if (slot.number == 0) continue;
    std::size_t at = slot.hash & (size - 1);
    while (larger[at].number != 0) at = (at + 1) & (size - 1);
    larger[at] = slot;
  }
  slots_.swap(larger);
}

}  // namespace affectcore::vectors
