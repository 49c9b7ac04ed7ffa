// The words and phrases of a norm table, and their longest-match look-up in a text.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "parallel.hpp"
#include "text/tokeniser.hpp"

namespace affectcore::text {

using Texts = std::vector<std::string_view>;
// An entry's place in the table; after a negator, that place plus the number of entries.
using Row = std::int32_t;
constexpr Row kNoRow = -1;
constexpr std::size_t kLongestPhrase = 16;

struct Negation {
  Texts negators;
  Texts closers;  // Words that end a negator's reach, as the end of a clause does.
  std::size_t reach = 0;
};

class Lexicon {
 public:
  // Of entries that read alike the first is used. Only `counted` entries are reported, but the
  // others still claim their words, so that a phrase is left out whole. `blanks` are words known
  // to have no entry.
  Lexicon(const Alphabet& alphabet, const Texts& entries, const bool* counted, const Texts& blanks,
          const Negation& negation, bool clean_tweets, Run& run);

  std::size_t entries() const { return entries_; }
  // Entries that no text can match, as they hold punctuation or are too long.
  const std::vector<Row>& unreadable() const { return unreadable_; }
  // Entries that read like an earlier one.
  const std::vector<Row>& shadowed() const { return shadowed_; }

  Tokeniser tokeniser() const { return Tokeniser(alphabet_, clean_tweets_); }
  // Whether a word was given as an entry or a blank.
  bool has_met(const Word& word) const { return nodes_[words_.find(word)].met; }

 private:
  friend class Matcher;
  using Id = WordTable::Id;
  enum class Role : std::uint8_t { none, negator, closer };

  // A word, or the first words of a phrase.
  struct Node {
    Row row = kNoRow;  // Of a counted entry.
    bool is_entry = false;
    bool continues = false;
    bool follows = false;  // It is a later word of some phrase.
    bool met = false;
    Role role = Role::none;
  };

  // The key in phrases_ of a phrase's first `length` words and its next one.
  struct Step {
    Id length, from, word;

    Word key() const {
      return {{length | std::uint64_t{from} << 32, word},
              {reinterpret_cast<const char*>(this), sizeof *this}};
    }
  };

  // Null if no text can match the entry.
  Node* add(std::string_view entry);

  const Alphabet& alphabet_;
  bool clean_tweets_;
  std::size_t entries_, reach_;
  WordTable words_, phrases_;
  std::vector<Node> nodes_{1}, phrase_nodes_{1};
  std::vector<Row> unreadable_, shadowed_;
};

// One thread's look-up, in fixed memory however long the text.
class Matcher {
 public:
  explicit Matcher(const Lexicon& lexicon) : lexicon_(lexicon), tokeniser_(lexicon.tokeniser()) {}

  // Calls take(rows, count), once or more, with the text's matches in order. Gives its number of
  // tokens, in which a matched phrase is one and an unknown symbol none.
  template <class Take>
  std::int64_t match(std::string_view text, Take&& take) {
    tokens_ = 0;
    negated_ = 0;
    std::size_t waiting = 0;
    tokeniser_.split(text, [&](const Token& token) __attribute__((always_inline)) {
      Waiting& next = waiting_[waiting];
      if (token.is_symbol || !token.stem.empty() || token.word.text.size() > Word::kHeadBytes) {
        if (!look_up(token, next)) return;
      } else {
        // Looked up later, when its slot has reached the cache.
        lexicon_.words_.prefetch(token.word);
        next.head[0] = token.word.head[0];
        next.head[1] = token.word.head[1];
        next.unresolved_size = static_cast<std::uint8_t>(token.word.text.size());
        next.in_phrase = next.alone = WordTable::kAbsent;
      }
      next.gap = token.gap;
      ++waiting;
      if (waiting == kBlock) take(rows_.data(), resolve(waiting, kBlock - kLongestPhrase));
    });
    take(rows_.data(), resolve(waiting, waiting));
    return tokens_;
  }

 private:
  using Id = WordTable::Id;
  static constexpr std::size_t kBlock = 256;

  struct Waiting {
    std::uint64_t head[2];
    Id in_phrase, alone;
    std::uint8_t unresolved_size;  // Zero once the word is looked up.
    Gap gap;
  };

  // False for a symbol that the lexicon lacks.
  bool look_up(const Token& token, Waiting& into) const;
  // Turns the tokens that start before `until` into rows_, whose number it gives, and moves the
  // remaining ones to the front.
  std::size_t resolve(std::size_t& waiting, std::size_t until);

  const Lexicon& lexicon_;
  Tokeniser tokeniser_;
  std::int64_t tokens_ = 0;
  std::size_t negated_ = 0;  // How many more tokens the last negator reaches.
  std::array<Waiting, kBlock> waiting_;
  std::array<Row, kBlock> rows_;
};

}  // namespace affectcore::text
