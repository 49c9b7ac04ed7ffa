// Splits UTF-8 into case-folded, decomposed tokens, in one pass. Only a text with HTML is copied.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

#include "text/alphabet.hpp"
#include "text/ascii.hpp"
#include "text/blocks.hpp"
#include "text/html.hpp"
#include "text/literals.hpp"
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
  bool is_symbol = false;  // An emoticon, emoji or other literal: a clause by itself.
  bool is_odd = false;     // It may have respellings.
  // What is left without a clitic: "dog" of "dog's", "amour" of "l'amour". Mostly empty.
  std::string_view stem = {};
};

// A word of under sixteen ASCII bytes, as most are.
struct PlainWord {
  std::uint64_t head[2];
  Gap gap;
  bool has_apostrophe;
};

// One thread's tokeniser. A token's text lasts until the next token.
class Tokeniser {
 public:
  // With `clean_tweets`, hashtags, emoticons and emoji are skipped as addresses always are.
  Tokeniser(const Alphabet& alphabet, bool clean_tweets, const Literals* literals = nullptr)
      : alphabet_(alphabet),
        literals_(literals),
        clean_tweets_(clean_tweets),
        is_turkic_(alphabet.is_turkic()) {
    std::memset(tail_ + kReach, ' ', kReach);
  }

  static constexpr std::size_t kMostPlainWords = Block::kBytes / 2;

  // Calls take(token) for each token, and gives the gap after the last.
  template <class Take>
  Gap split(std::string_view text, Take&& take) {
    PlainWord words[kMostPlainWords];
    const auto take_words = [&](std::size_t count) {
      for (std::size_t i = 0; i < count; ++i) take(token_of(words[i]));
    };
    return split(text, Gap::joins, [&] { return words; }, take_words, take);
  }

  // The same, after a `gap`. Up to kMostPlainWords at a time are instead written where room()
  // points, which take_words(count) then hears of.
  template <class Room, class TakeWords, class Take>
  Gap split(std::string_view text, Gap gap, Room&& room, TakeWords&& take_words, Take&& take) {
    text = without_html(alphabet_, text, decoded_);
    const char* at = text.data();
    const char* const end = at + text.size();
    // Blocks near the end are read from a copy that goes on with spaces.
    if (text.size() >= kReach) {
      std::memcpy(tail_, end - kReach, kReach);
    } else {
      std::copy(at, end, tail_ + kReach - text.size());
    }
    while (at < end) {
      const auto left = static_cast<std::size_t>(end - at);
      if (static_cast<unsigned char>(*at) < 0x80 && *at != '@') {
        const Taken taken = take_plain(left < kReach ? tail_ + kReach - left : at, gap, room());
        take_words(taken.words);
        if (taken.bytes >= left) break;
        at += taken.bytes;
        if (!taken.is_stuck) continue;
      }
      if (read_any(at == text.data() ? ' ' : at[-1], at, end, gap)) take(token_);
    }
    return gap;
  }

  // Its text lasts as long as `plain`.
  Token token_of(const PlainWord& plain) const {
    const std::string_view text(reinterpret_cast<const char*>(plain.head));
    const std::string_view stem = plain.has_apostrophe ? stem_of(text) : std::string_view();
    return {{{plain.head[0], plain.head[1]}, text}, plain.gap, false, false, stem};
  }

 private:
  // How far from its start the reading of a block may go.
  static constexpr std::size_t kReach = Block::kBytes + Word::kHeadBytes;

  struct Taken {
    std::uint32_t bytes, words;
    bool is_stuck;  // What follows needs read_any.
  };

  // Takes the short ASCII words, spaces and sentence signs with which a block starts.
  Taken take_plain(const char* from, Gap& gap, PlainWord* words) const;

  // Steps over whatever is at `at`, and tells whether it is a token, which is then in token_.
  bool read_any(char before, const char*& at, const char* end, Gap& gap);
  // Steps over the white space after the end of a line, and tells whether a new clause follows.
  bool starts_afresh(const char*& at, const char* end) const;
  void read_word(const char*& at, const char* end, Gap& gap);
  bool read_symbol(std::string_view folded, Gap& gap);
  std::string_view stem_of(std::string_view word) const;
  void order_marks(std::size_t size);
  std::size_t restore_dots(std::size_t size);

  const Alphabet& alphabet_;
  Block (*classify_)(const char*) = AFFECTCORE_DISPATCH(classify);
  const Literals* literals_;
  bool clean_tweets_, is_turkic_;
  std::string decoded_;
  Token token_{};
  char tail_[2 * kReach];
  char buffer_[kLongestWord + 1 + sizeof(Character)];
};

}  // namespace affectcore::text
