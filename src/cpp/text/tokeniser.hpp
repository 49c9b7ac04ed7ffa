// Splits UTF-8 into case-folded, decomposed tokens, in one pass and fixed memory.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "text/alphabet.hpp"
#include "text/ascii.hpp"
#include "text/word_table.hpp"

namespace affectcore::text {

// A longer run of letters is still a token, but has no text and matches nothing.
constexpr std::size_t kLongestWord = 255;

// The strongest thing that stands between a token and the one before it. Each holds the
// bits of the weaker ones.
enum class Gap : std::uint8_t { joins = 0, ends_phrase = 1, ends_clause = 3 };

struct Token {
  Word word;
  Gap gap;
  bool is_symbol = false;
  // What is left without a clitic: "dog" of "dog's", "amour" of "l'amour". Mostly empty.
  std::string_view stem = {};
};

// One thread's tokeniser. A token's text lasts until the next token.
class Tokeniser {
 public:
  // With `clean_tweets`, hashtags, emoticons and emoji are skipped as addresses always are.
  Tokeniser(const Alphabet& alphabet, bool clean_tweets)
      : alphabet_(alphabet), clean_tweets_(clean_tweets) {
    std::memset(tail_ + kReach, ' ', kReach);
  }

  // Calls take(token) for each token, and gives the gap after the last.
  template <class Take>
  Gap split(std::string_view text, Take&& take) {
    const char* at = text.data();
    const char* const end = at + text.size();
    // Blocks near the end are read from a copy that goes on with spaces.
    const std::size_t copied = std::min(text.size(), kReach);
    std::copy_n(end - copied, copied, tail_ + kReach - copied);
    Gap gap = Gap::joins;
    while (at < end) {
      const auto left = static_cast<std::size_t>(end - at);
      if (static_cast<unsigned char>(*at) < 0x80 && *at != '@') {
        const Taken taken = take_plain(left < kReach ? tail_ + kReach - left : at, gap, take);
        if (taken.bytes >= left) break;
        at += taken.bytes;
        if (!taken.is_stuck) continue;
      }
      if (read_any(at, end, gap)) take(token_);
    }
    return gap;
  }

 private:
  // How far from its start the reading of a block may go.
  static constexpr std::size_t kReach = ascii::kBlock + Word::kHeadBytes;

  struct Taken {
    std::size_t bytes;
    bool is_stuck;  // What follows needs read_any.
  };

  // Takes the short ASCII words, spaces and sentence signs with which a block starts.
  template <class Take>
  Taken take_plain(const char* from, Gap& gap, Take& take) {
    const auto [letters, spaces, stops] = ascii::classify(from);
    const auto below = [](std::size_t bit) { return (std::uint64_t{1} << bit) - 1; };
    // A sign before a letter may be in an address, and what follows the last byte is unknown.
    std::uint64_t trouble = ~(letters | spaces | stops) | (stops & letters >> 1) | ~below(63);
    std::uint64_t long_words = letters;
    for (const int shift : {1, 2, 4, 8}) long_words &= long_words >> shift;
    trouble |= long_words;
    const std::size_t first_trouble = __builtin_ctzll(trouble);
    // A word that touches the trouble is left for later.
    const std::uint64_t breaks = ~letters & below(first_trouble);
    const std::size_t plain = breaks ? 64 - __builtin_clzll(breaks) : 0;

    const std::uint64_t taken = letters & below(plain);
    std::uint64_t starts = taken & ~(taken << 1), ends = ~taken & taken << 1;
    std::uint64_t stops_left = stops & below(plain);
    auto pending = static_cast<unsigned>(gap);
    for (; starts; starts &= starts - 1, ends &= ends - 1) {
      const std::size_t start = __builtin_ctzll(starts), size = __builtin_ctzll(ends) - start;
      const std::uint64_t before = starts ^ (starts - 1);
      pending |= -unsigned{(stops_left & before) != 0} & static_cast<unsigned>(Gap::ends_clause);
      const ascii::Halves head = ascii::fold(from + start, size);
      std::memcpy(buffer_, &head, sizeof head);
      take(Token{{{head[0], head[1]}, {buffer_, size}}, static_cast<Gap>(pending)});
      stops_left &= ~before;
      pending = 0;
    }
    gap = stops_left ? Gap::ends_clause : static_cast<Gap>(pending);
    return {plain, first_trouble < 63 || plain == 0};
  }

  // Steps over whatever is at `at`, and tells whether it is a token, which is then in token_.
  bool read_any(const char*& at, const char* end, Gap& gap);
  void read_word(const char*& at, const char* end, Gap& gap);
  bool read_symbol(std::string_view folded, Gap& gap);
  void order_marks(std::size_t size);

  const Alphabet& alphabet_;
  bool clean_tweets_;
  Token token_{};
  char tail_[2 * kReach];
  char buffer_[kLongestWord + 1 + sizeof(Character)];
};

}  // namespace affectcore::text
