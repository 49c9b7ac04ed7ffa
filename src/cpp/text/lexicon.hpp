// The words and phrases of a norm table, and their longest-match look-up in a text.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <set>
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
  Texts closers;  // Words and idioms that end a negator's reach, as a clause's end does.
  std::size_t reach = 0;
};

// Further spellings, such as inflections, and the entry for which each stands.
struct Forms {
  Texts spellings, entries;
};

struct Entries {
  // Of entries that read alike the first is used. A word that ends in '*' is a wildcard.
  Texts spellings;
  // Only these are reported. The others still claim their words, so a phrase is left out whole.
  const bool* counted;
  Forms forms = {};
  Texts blanks = {};  // Words known to have no entry.
};

class Lexicon {
 public:
  Lexicon(const Alphabet& alphabet, const Entries& entries, const Negation& negation,
          bool clean_tweets, Run& run);

  std::size_t entries() const { return entries_; }
  // Entries that no text can match, as they mix punctuation with spaces or are too long.
  const std::vector<Row>& unreadable() const { return unreadable_; }
  // Entries that read like an earlier one.
  const std::vector<Row>& shadowed() const { return shadowed_; }

  const Alphabet& alphabet() const { return alphabet_; }
  Tokeniser tokeniser() const {
    return Tokeniser(alphabet_, clean_tweets_, has_literals_ ? &literals_ : nullptr);
  }
  // Whether a word was given as an entry or a blank.
  bool has_met(const Word& word) const { return nodes_[words_.find(word)].met; }

 private:
  friend class Matcher;
  using Id = WordTable::Id;
  enum class Role : std::uint8_t { none, negator, closer };

  // Whether some phrase goes on after a node, and whether its word is a later one of some phrase.
  static constexpr std::uint8_t kContinues = 1, kFollows = 2;

  // A word, or the first words of a phrase.
  struct Node {
    Row row = kNoRow;  // Of a counted entry.
    bool is_entry = false;
    std::uint8_t links = 0;  // kContinues and kFollows.
    bool met = false;
    Role role = Role::none;

    bool is_known() const { return is_entry || role != Role::none; }
    bool is_in_phrase() const { return links != 0; }
  };

  // The key in phrases_ of a phrase's first `length` words and its next one.
  struct Step {
    Id length, from, word;

    Word key() const {
      return {{length | std::uint64_t{from} << 32, word},
              {reinterpret_cast<const char*>(this), sizeof *this}};
    }
  };

  // Null if the entry is not a word or phrase.
  Node* add_words(Tokeniser& tokeniser, std::string_view entry);
  // Null if no text can match the entry.
  Node* add_literal(std::string_view entry);
  void add_forms(Tokeniser& tokeniser, const Forms& forms);
  // The longest wildcard that covers the word, among those whose node is `wanted`.
  Id find_wildcard(std::string_view word, bool (Node::*wanted)() const) const;
  // What stands in for a token that is not known as it is written.
  Id find_other(const Token& token) const;

  const Alphabet& alphabet_;
  bool clean_tweets_, has_literals_ = false;
  std::size_t entries_, reach_;
  WordTable words_, phrases_;
  Literals literals_;
  std::set<std::size_t, std::greater<>> wildcard_sizes_;
  std::vector<Node> nodes_{1}, phrase_nodes_{1};
  std::vector<Row> unreadable_, shadowed_;
};

// One thread's look-up. It gathers a block of tokens, from many short texts or from part of a long
// one, so that no look-up waits for the memory that another needs.
class Matcher {
 public:
  explicit Matcher(const Lexicon& lexicon) : lexicon_(lexicon), tokeniser_(lexicon.tokeniser()) {}

  // For each text in turn, calls take(rows, count) once or more with its matches in order, and then
  // finish(tokens). A matched phrase is one token, and an unknown symbol none.
  template <class Take, class Finish>
  void match(const std::string_view* first, const std::string_view* last, Take&& take,
             Finish&& finish) {
    std::size_t waiting = 0;
    const auto room = [&] { return &words_[waiting]; };
    const auto take_words = [&](std::size_t count) {
      waiting += count;
      if (waiting + Tokeniser::kMostPlainWords > kBlock) {
        waiting = report(waiting, waiting - kLongestPhrase, take, finish);
      }
    };
    const auto take_token = [&](const Token& token) {
      // An empty word with an apostrophe marks a token that has been looked up.
      words_[waiting] = {{0, 0}, token.gap, true};
      take_words(look_up(token, ids_[waiting]));
    };
    for (; first != last; ++first) {
      tokeniser_.split(*first, Gap::ends_clause, room, take_words, take_token);
      ends_[ended_++] = static_cast<Count>(waiting);
      if (std::max(waiting, ended_) >= kBlock / 2 || first + 1 == last) {
        waiting = report(waiting, waiting, take, finish);
      }
    }
  }

  // Within `take`: how many tokens of the text come before one of its rows.
  std::int64_t place(const Row* row) const { return before_block_ + places_[row - rows_.data()]; }

 private:
  using Id = WordTable::Id;
  using Count = std::uint16_t;  // Within a block.
  static constexpr std::size_t kBlock = 256;

  struct Ids {
    Id in_phrase, alone;
  };

  struct Progress {
    Count rows, tokens;
  };

  // False for a symbol that the lexicon lacks.
  bool look_up(const Token& token, Ids& into) const;
  // Turns the waiting tokens that start before `until` into rows_, and gives how many it took.
  std::size_t resolve(std::size_t waiting, std::size_t until);

  // Hands on the texts that have ended and the start of the next. Gives how many tokens still wait.
  template <class Take, class Finish>
  std::size_t report(std::size_t waiting, std::size_t until, Take& take, Finish& finish) {
    const std::size_t taken = resolve(waiting, until);
    Count row = 0;
    for (std::size_t text = 0; text < ended_; ++text) {
      const Progress end = progress_[ends_[text]];
      take(rows_.data() + row, std::size_t{end.rows} - row);
      finish(before_block_ + end.tokens);
      before_block_ = -std::int64_t{end.tokens};
      row = end.rows;
    }
    ended_ = 0;
    if (until < waiting) take(rows_.data() + row, std::size_t{progress_[taken].rows} - row);
    before_block_ += progress_[taken].tokens;
    std::copy(words_.begin() + taken, words_.begin() + waiting, words_.begin());
    std::copy(ids_.begin() + taken, ids_.begin() + waiting, ids_.begin());
    return waiting - taken;
  }

  const Lexicon& lexicon_;
  Tokeniser tokeniser_;
  std::int64_t before_block_ = 0;  // The current text's tokens; negative if it starts in the block.
  std::size_t negated_ = 0;        // How many more tokens the last negator reaches.
  std::size_t ended_ = 0;
  std::array<PlainWord, kBlock> words_;  // Those that wait.
  std::array<Ids, kBlock> ids_;
  std::array<Count, kBlock / 2> ends_;         // Of the texts, in words_.
  std::array<Progress, kBlock + 1> progress_;  // What came before each place in words_.
  std::array<Row, kBlock> rows_;
  std::array<Count, kBlock> places_;
};

}  // namespace affectcore::text
