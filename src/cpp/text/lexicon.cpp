#include "text/lexicon.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "errors.hpp"

namespace affectcore::text {

Lexicon::Lexicon(const Alphabet& alphabet, const Texts& entries, const bool* counted,
                 const Texts& blanks, const Negation& negation, bool clean_tweets, Run& run)
    : alphabet_(alphabet),
      clean_tweets_(clean_tweets),
      entries_(entries.size()),
      reach_(negation.reach) {
  if (entries_ + blanks.size() > std::numeric_limits<Row>::max() / kLongestPhrase) {
    throw InputError("The norms have over 134 million entries.");
  }
  for (Row row = 0; row < static_cast<Row>(entries_); ++row) {
    if (row % 4096 == 0) run.poll(static_cast<double>(row) / static_cast<double>(entries_));
    Node* node = add(entries[row]);
    if (!node) {
      unreadable_.push_back(row);
    } else if (node->is_entry) {
      shadowed_.push_back(row);
    } else {
      node->row = counted[row] ? row : kNoRow;
      node->is_entry = node->met = true;
    }
  }
  for (const auto word : blanks) {
    if (Node* node = add(word)) node->met = true;
  }
  for (const auto word : negation.closers) {
    if (Node* node = add(word)) node->role = Role::closer;
  }
  for (const auto word : negation.negators) {
    Node* node = add(word);
    if (!node) throw InputError("The negator '" + std::string(word) + "' is not a word or phrase.");
    node->role = Role::negator;
  }
}

Lexicon::Node* Lexicon::add(std::string_view entry) {
  std::array<Id, kLongestPhrase> words;
  std::size_t length = 0;
  bool readable = true, is_symbol = false;
  const Gap after = Tokeniser(alphabet_, false).split(entry, [&](const Token& token) {
    is_symbol = token.is_symbol;
    readable &= token.gap == Gap::joins && !token.word.text.empty() &&
                length < (is_symbol ? 1 : kLongestPhrase);
    if (readable) words[length++] = words_.add(token.word);
  });
  nodes_.resize(words_.size() + 1);
  if (!readable || length == 0) return nullptr;
  if (is_symbol) {
    // The gap after a symbol hides any punctuation there: ":))" must not stand for ":)".
    const auto last = static_cast<unsigned char>(entry.back());
    if (last < 0x80 && words_[words[0]].size() != entry.size()) return nullptr;
  } else if (after != Gap::joins) {
    return nullptr;
  }

  Id from = words[0];
  Node* node = &nodes_[from];
  for (Id taken = 1; taken < length; ++taken) {
    node->continues = nodes_[words[taken]].follows = true;
    from = phrases_.add(Step{taken, from, words[taken]}.key());
    phrase_nodes_.resize(phrases_.size() + 1);
    node = &phrase_nodes_[from];
  }
  return node;
}

bool Matcher::look_up(const Token& token, Waiting& into) const {
  into.unresolved_size = 0;
  into.in_phrase = into.alone = lexicon_.words_.find(token.word);
  const auto& node = lexicon_.nodes_[into.alone];
  if (!token.stem.empty() && !node.is_entry && node.role == Lexicon::Role::none) {
    into.alone = lexicon_.words_.find(Word::of(token.stem));
  }
  return node.is_entry || !token.is_symbol;
}

std::size_t Matcher::resolve(std::size_t& waiting, std::size_t until) {
  using Role = Lexicon::Role;
  const Lexicon::Node* const nodes = lexicon_.nodes_.data();
  const std::size_t reach = lexicon_.reach_, count = waiting;
  for (std::size_t i = 0; i < count; ++i) {
    Waiting& token = waiting_[i];
    if (token.unresolved_size == 0) continue;
    const std::string_view text(reinterpret_cast<const char*>(token.head), token.unresolved_size);
    token.in_phrase = token.alone = lexicon_.words_.find({{token.head[0], token.head[1]}, text});
    token.unresolved_size = 0;
  }

  std::size_t found = 0, at = 0, tokens = 0;
  for (; at < until; ++tokens) {
    const Waiting& first = waiting_[at++];
    const Lexicon::Node* match = &nodes[first.alone];
    // Many words start a phrase, but few pairs do; one branch for both is well predicted.
    if (nodes[first.in_phrase].continues &
        nodes[waiting_[std::min(at, count - 1)].in_phrase].follows) {
      Id from = first.in_phrase, taken = 1;
      const Lexicon::Node* node = &nodes[from];
      for (std::size_t next = at; node->continues && next < count; ++next, ++taken) {
        if (waiting_[next].gap != Gap::joins) break;
        from = lexicon_.phrases_.find(Lexicon::Step{taken, from, waiting_[next].in_phrase}.key());
        node = &lexicon_.phrase_nodes_[from];
        if (node->is_entry || node->role != Role::none) {
          match = node;
          at = next + 1;
        }
      }
    }

    Row row = match->row;
    bool counts = row != kNoRow;
    if (reach > 0) {
      if (first.gap == Gap::ends_clause || match->role == Role::closer) negated_ = 0;
      if (match->role == Role::negator) {
        negated_ = reach;
        counts = false;
      } else if (negated_ > 0) {
        --negated_;
        row += static_cast<Row>(lexicon_.entries_);
      }
    }
    rows_[found] = row;
    found += counts;
  }
  tokens_ += static_cast<std::int64_t>(tokens);
  std::copy(waiting_.begin() + at, waiting_.begin() + count, waiting_.begin());
  waiting = count - at;
  return found;
}

}  // namespace affectcore::text
