#include "text/lexicon.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "errors.hpp"
#include "text/markup.hpp"
#include "text/respelling.hpp"

namespace affectcore::text {

Lexicon::Lexicon(const Alphabet& alphabet, const Entries& entries, const Negation& negation,
                 bool clean_tweets, Run& run)
    : alphabet_(alphabet),
      clean_tweets_(clean_tweets),
      entries_(entries.spellings.size()),
      reach_(negation.reach) {
  if (entries_ + entries.forms.spellings.size() + entries.blanks.size() >
      std::numeric_limits<Row>::max() / kLongestPhrase) {
    throw InputError("The norms have over 134 million entries.");
  }
  Tokeniser tokeniser(alphabet_, false);
  for (Row row = 0; row < static_cast<Row>(entries_); ++row) {
    if (row % 4096 == 0) run.poll(static_cast<double>(row) / static_cast<double>(entries_));
    Node* node = add_words(tokeniser, entries.spellings[row]);
    if (!node) node = add_literal(entries.spellings[row]);
    if (!node) {
      unreadable_.push_back(row);
    } else if (node->is_entry) {
      shadowed_.push_back(row);
    } else {
      node->row = entries.counted[row] ? row : kNoRow;
      node->is_entry = node->met = true;
    }
  }
  add_forms(tokeniser, entries.forms);
  for (const auto word : entries.blanks) {
    if (Node* node = add_words(tokeniser, word)) node->met = true;
  }
  for (const auto word : negation.closers) {
    if (Node* node = add_words(tokeniser, word)) node->role = Role::closer;
  }
  for (const auto word : negation.negators) {
    Node* node = add_words(tokeniser, word);
    if (!node) throw InputError("The negator '" + std::string(word) + "' is not a word or phrase.");
    node->role = Role::negator;
  }
}

Lexicon::Node* Lexicon::add_words(Tokeniser& tokeniser, std::string_view entry) {
  std::array<Id, kLongestPhrase> words;
  std::size_t length = 0;
  bool readable = !entry.empty();
  // Each piece but the last ends in a wildcard.
  while (readable && !entry.empty()) {
    const std::size_t star = entry.find('*'), before = length;
    const Gap after = tokeniser.split(entry.substr(0, star), [&](const Token& token) {
      readable &= token.gap == Gap::joins && !token.word.text.empty() && length < kLongestPhrase;
      if (readable) words[length++] = words_.add(token.word);
    });
    readable &= after == Gap::joins && length > before;
    if (!readable || star == entry.npos) break;
    readable = !is_blank(entry[star - 1]) && (star + 1 == entry.size() || entry[star + 1] == ' ');
    if (!readable) break;
    const std::string start(words_[words[length - 1]]);
    words[length - 1] = words_.add(Word::of(start + '*'));
    wildcard_sizes_.insert(start.size());
    entry.remove_prefix(star + 1);
  }
  nodes_.resize(words_.size() + 1);
  if (!readable) return nullptr;

  Id from = words[0];
  Node* node = &nodes_[from];
  for (Id taken = 1; taken < length; ++taken) {
    node->links |= kContinues;
    nodes_[words[taken]].links |= kFollows;
    from = phrases_.add(Step{taken, from, words[taken]}.key());
    phrase_nodes_.resize(phrases_.size() + 1);
    node = &phrase_nodes_[from];
  }
  return node;
}

Lexicon::Node* Lexicon::add_literal(std::string_view entry) {
  const std::string folded = literals_.add(alphabet_, entry);
  if (folded.empty()) return nullptr;
  has_literals_ = true;
  const Id id = words_.add(Word::of(folded));
  nodes_.resize(words_.size() + 1);
  return &nodes_[id];
}

void Lexicon::add_forms(Tokeniser& tokeniser, const Forms& forms) {
  for (std::size_t i = 0; i < forms.spellings.size(); ++i) {
    const Node* found = add_words(tokeniser, forms.entries[i]);
    if (!found || !found->is_entry) continue;
    const Row row = found->row;  // The next word may move the nodes.
    Node* form = add_words(tokeniser, forms.spellings[i]);
    if (!form || form->is_entry) continue;
    form->row = row;
    form->is_entry = true;
  }
}

Lexicon::Id Lexicon::find_wildcard(std::string_view word, bool (Node::*wanted)() const) const {
  char key[kLongestWord + 1];
  word.copy(key, word.size());
  for (auto size = wildcard_sizes_.lower_bound(word.size()); size != wildcard_sizes_.end();
       ++size) {
    // An accent belongs to the letter before it, so "cafe*" does not cover "café".
    const char *rest = word.data() + *size, *end = word.data() + word.size();
    if (rest < end && alphabet_.read(rest, end).combining_class != 0) continue;
    key[*size] = '*';
    const Id id = words_.find(Word::of({key, *size + 1}));
    if ((nodes_[id].*wanted)()) return id;
  }
  return WordTable::kAbsent;
}

Lexicon::Id Lexicon::find_other(const Token& token) const {
  if (!token.stem.empty()) {
    if (const Id id = words_.find(Word::of(token.stem)); nodes_[id].is_known()) return id;
  }
  if (token.is_odd) {
    for (const auto& spelling : respellings(alphabet_, token.word.text)) {
      if (const Id id = words_.find(Word::of(spelling)); nodes_[id].is_known()) return id;
    }
  }
  if (wildcard_sizes_.empty()) return WordTable::kAbsent;
  const Id id = find_wildcard(token.word.text, &Node::is_known);
  return id == WordTable::kAbsent ? find_wildcard(token.stem, &Node::is_known) : id;
}

bool Matcher::look_up(const Token& token, Ids& into) const {
  into.in_phrase = into.alone = lexicon_.words_.find(token.word);
  const auto& node = lexicon_.nodes_[into.alone];
  if (token.is_symbol) return node.is_entry;
  if (!node.is_known()) into.alone = lexicon_.find_other(token);
  if (!lexicon_.wildcard_sizes_.empty() && lexicon_.phrases_.size() > 0 && !node.is_in_phrase()) {
    into.in_phrase = lexicon_.find_wildcard(token.word.text, &Lexicon::Node::is_in_phrase);
  }
  return true;
}

std::size_t Matcher::resolve(std::size_t waiting, std::size_t until) {
  using Role = Lexicon::Role;
  const Lexicon::Node* const nodes = lexicon_.nodes_.data();
  const std::size_t reach = lexicon_.reach_;
  const WordTable& table = lexicon_.words_;
  // These two loops have no branch to mispredict, so all their cache misses overlap.
  std::size_t places[kBlock];
  for (std::size_t i = 0; i < waiting; ++i) places[i] = table.first_place(words_[i].head);
  for (std::size_t i = 0; i < waiting; ++i) __builtin_prefetch(&nodes[table.likely_id(places[i])]);
  const bool has_wildcards = !lexicon_.wildcard_sizes_.empty();
  for (std::size_t i = 0; i < waiting; ++i) {
    const PlainWord& word = words_[i];
    if (!(word.has_apostrophe | has_wildcards)) {
      ids_[i].in_phrase = ids_[i].alone = table.find_short(word.head, places[i]);
    } else if (word.head[0] != 0) {
      look_up(tokeniser_.token_of(word), ids_[i]);
    }
  }

  std::size_t at = 0;
  Count found = 0, tokens = 0;
  for (; at < until; ++tokens) {
    progress_[at] = {found, tokens};
    const Gap gap = words_[at].gap;
    const Ids first = ids_[at++];
    const Lexicon::Node* match = &nodes[first.alone];
    // Many words start a phrase, but few pairs do; one branch for both is well predicted.
    if (nodes[first.in_phrase].links & Lexicon::kContinues &
        nodes[ids_[std::min(at, waiting - 1)].in_phrase].links / Lexicon::kFollows) {
      Id from = first.in_phrase, taken = 1;
      const Lexicon::Node* node = &nodes[from];
      for (std::size_t next = at; (node->links & Lexicon::kContinues) && next < waiting;
           ++next, ++taken) {
        if (words_[next].gap != Gap::joins) break;
        from = lexicon_.phrases_.find(Lexicon::Step{taken, from, ids_[next].in_phrase}.key());
        node = &lexicon_.phrase_nodes_[from];
        if (node->is_known()) {
          match = node;
          at = next + 1;
        }
      }
    }

    Row row = match->row;
    bool counts = row != kNoRow;
    if (reach > 0) {
      if (gap == Gap::ends_clause || match->role == Role::closer) negated_ = 0;
      if (match->role == Role::negator) {
        negated_ = reach;
        counts = false;
      } else if (negated_ > 0) {
        --negated_;
        row += static_cast<Row>(lexicon_.entries_);
      }
    }
    rows_[found] = row;
    places_[found] = tokens;
    found += counts;
  }
  progress_[at] = {found, tokens};
  return at;
}

}  // namespace affectcore::text
