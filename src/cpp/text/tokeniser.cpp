#include "text/tokeniser.hpp"

#include <algorithm>

#include "text/markup.hpp"

namespace affectcore::text {
namespace {

std::string_view stem_of(std::string_view word) {
  const std::size_t apostrophe = word.rfind('\'');
  if (apostrophe == word.npos) return {};
  const std::string_view after = word.substr(apostrophe + 1);
  if (after == "s") return word.substr(0, apostrophe);
  // Shorter endings are English contractions: 'll, 're, 'm.
  return after.size() >= 3 ? after : std::string_view();
}

}  // namespace

bool Tokeniser::read_any(const char*& at, const char* end, Gap& gap) {
  const char* const start = at;
  const char sign = *at;
  if (is_alphanumeric(sign)) {
    at = skip_address(alphabet_, at, end);
  } else if (sign == '@' || (sign == '#' && clean_tweets_)) {
    at = skip_handle(alphabet_, at, end);
  } else if (sign == '&') {
    at = skip_entity(at, end);
  } else if ((at = skip_emoticon(alphabet_, at, end)) > start) {
    const char* folded_end = std::transform(start, at, buffer_, lower);
    return read_symbol({buffer_, static_cast<std::size_t>(folded_end - buffer_)}, gap);
  }
  if (at > start) {
    gap = std::max(gap, Gap::ends_phrase);
    return false;
  }

  const Character& character = alphabet_.read(at, end);
  switch (character.kind) {
    case Kind::letter:
      read_word(at = start, end, gap);
      return true;
    case Kind::symbol:
      return read_symbol({character.folded, character.size}, gap);
    case Kind::stop:
      gap = Gap::ends_clause;
      return false;
    case Kind::space:
    case Kind::invisible:
    case Kind::mark:
      return false;
    default:
      gap = std::max(gap, Gap::ends_phrase);
      return false;
  }
}

bool Tokeniser::read_symbol(std::string_view folded, Gap& gap) {
  token_ = {Word::of(folded), gap, true};
  gap = Gap::ends_clause;
  return !clean_tweets_;
}

void Tokeniser::read_word(const char*& at, const char* end, Gap& gap) {
  std::size_t size = 0;
  bool has_marks = false, has_apostrophe = false;
  for (const char* next = at; at < end; at = next) {
    const Character& character = alphabet_.read(next, end);
    if (character.kind != Kind::letter) {
      if (character.kind == Kind::invisible) continue;
      if (character.kind == Kind::mark) {
        has_marks |= character.combining_class != 0;
      } else {
        if (character.kind != Kind::hyphen && character.kind != Kind::apostrophe) break;
        if (alphabet_.kind_at(next, end) != Kind::letter) break;
        if (character.kind == Kind::hyphen) {
          at = next;
          break;
        }
        has_apostrophe = true;
      }
    }
    if (size > kLongestWord) continue;
    std::memcpy(buffer_ + size, &character, sizeof character);
    size += character.size;
  }
  if (size > kLongestWord) size = 0;
  if (has_marks) order_marks(size);
  const std::string_view word(buffer_, size);
  std::memset(buffer_ + size, 0, Word::kHeadBytes);
  token_ = {{{}, word}, gap, false, has_apostrophe ? stem_of(word) : std::string_view()};
  std::memcpy(token_.word.head, buffer_, Word::kHeadBytes);
  gap = Gap::joins;
}

// Unicode's canonical order: a stable sort of each run of marks by combining class.
void Tokeniser::order_marks(std::size_t size) {
  char* const end = buffer_ + size;
  char* run = buffer_;
  const auto step = [&](char*& at) {
    const char* next = at;
    const auto combining_class = alphabet_.read(next, end).combining_class;
    at += next - at;
    return combining_class;
  };
  for (char *at = buffer_, *next = at; at < end; at = next) {
    const auto combining_class = step(next);
    if (combining_class == 0) {
      run = next;
      continue;
    }
    char* place = run;
    for (char* after = run; place < at && step(after) <= combining_class;) place = after;
    if (place < at) std::rotate(place, at, next);
  }
}

}  // namespace affectcore::text
