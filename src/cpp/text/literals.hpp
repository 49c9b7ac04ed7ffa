// Entries that hold punctuation and are matched as they are written: ":)))", "#happy", "w/o", and
// emoji of several characters.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "text/alphabet.hpp"
#include "text/word_table.hpp"

namespace affectcore::text {

class Literals {
 public:
  static constexpr std::size_t kMostBytes = 64;

  // The entry's folded text; empty if it has a space, is too long, or reads as words and stops.
  std::string add(const Alphabet& alphabet, std::string_view entry);

  // The folded text of the longest literal at `at`, which it steps over; empty if there is none.
  // `before` is the byte before it.
  std::string_view read(const Alphabet& alphabet, char before, const char*& at,
                        const char* end) const {
    const char* next = at;
    const Character& first = alphabet.read(next, end);
    if (!first_bytes_[static_cast<unsigned char>(first.size ? first.folded[0] : *at)]) return {};
    return read_longest(alphabet, before, at, end);
  }

 private:
  std::string_view read_longest(const Alphabet& alphabet, char before, const char*& at,
                                const char* end) const;

  std::bitset<256> first_bytes_;
  WordTable beginnings_;
  std::vector<bool> is_whole_{false};
};

}  // namespace affectcore::text
