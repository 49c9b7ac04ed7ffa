#include "text/literals.hpp"

#include <algorithm>

#include "text/markup.hpp"

namespace affectcore::text {
namespace {

// Steps over a character and gives what it adds to a literal.
std::string_view fold_next(const Alphabet& alphabet, const char*& at, const char* end) {
  const char* const start = at;
  const Character& character = alphabet.read(at, end);
  if (character.size || character.kind == Kind::invisible) {
    return {character.folded, character.size};
  }
  return {start, static_cast<std::size_t>(at - start)};
}

// Whether the tokeniser's fast path would take the entry's first word, or a stop, by itself.
bool starts_as_prose(std::string_view entry) {
  auto sign = std::find_if_not(entry.begin(), entry.end(), is_alphanumeric);
  while (sign > entry.begin() && entry.end() - sign > 1 && *sign == '\'' &&
         is_alphanumeric(sign[1])) {
    sign = std::find_if_not(sign + 1, entry.end(), is_alphanumeric);
  }
  if (sign == entry.end()) return true;
  if (std::string_view(".,!?").find(*sign) == entry.npos) return false;
  return sign == entry.begin() || sign + 1 == entry.end() || !is_alphanumeric(sign[1]);
}

// A bracket or a colon that touches a word is mostly just that: "(see 8)", "(note): ".
bool may_follow(char before, std::string_view literal) {
  if (is_blank(before) || static_cast<unsigned char>(literal[0]) >= 0x80) return true;
  if (is_alphanumeric(literal.back())) return !is_alphanumeric(before);
  return std::string_view(":;=<^#").find(literal[0]) != literal.npos;
}

}  // namespace

std::string Literals::add(const Alphabet& alphabet, std::string_view entry) {
  std::string folded;
  std::vector<std::size_t> sizes;
  for (const char *at = entry.data(), *end = at + entry.size(); at < end;) {
    // A WordTable does not see a zero byte at the end of a key.
    if (*at == '\0' || alphabet.kind_at(at, end) == Kind::space) return {};
    sizes.push_back((folded += fold_next(alphabet, at, end)).size());
    if (folded.empty() || folded.size() > kMostBytes) return {};
  }
  if (starts_as_prose(entry) || starts_as_prose(folded)) return {};
  WordTable::Id id = WordTable::kAbsent;
  for (const auto size : sizes) id = beginnings_.add(Word::of({folded.data(), size}));
  is_whole_.resize(beginnings_.size() + 1);
  is_whole_[id] = first_bytes_[static_cast<unsigned char>(folded[0])] = true;
  return folded;
}

std::string_view Literals::read_longest(const Alphabet& alphabet, char before, const char*& at,
                                        const char* end) const {
  char folded[kMostBytes + Character::kMostBytes];
  std::string_view longest;
  std::size_t size = 0;
  // The count of steps bounds a run of invisible characters.
  const char* next = at;
  for (std::size_t step = 0; next < end && *next && size <= kMostBytes && step < kMostBytes;
       ++step) {
    const Kind last = alphabet.kind_at(next, end);
    size += fold_next(alphabet, next, end).copy(folded + size, Character::kMostBytes);
    const WordTable::Id id = beginnings_.find(Word::of({folded, size}));
    if (id == WordTable::kAbsent) break;
    if (!is_whole_[id] || last == Kind::invisible || !may_follow(before, beginnings_[id])) continue;
    const Kind after = alphabet.kind_at(next, end);
    const bool runs_on = after == Kind::letter || after == Kind::mark ||
                         (last == Kind::letter && next < end && *next == '_');
    const bool is_emoji = last != Kind::letter && last != Kind::mark && (next[-1] & 0x80);
    if (runs_on && !is_emoji) continue;
    longest = beginnings_[id];
    at = next;
  }
  return longest;
}

}  // namespace affectcore::text
