#include "text/tokeniser.hpp"

#include <algorithm>
#include <utility>

#include "text/markup.hpp"

namespace affectcore::text {
namespace {

constexpr std::uint32_t kFoldedSharpS = 0x9FC3;  // Its two bytes, read as one number.

}  // namespace

std::string_view Tokeniser::stem_of(std::string_view word) const {
  const std::size_t apostrophe = word.rfind('\'');
  if (apostrophe == word.npos) return {};
  const std::string_view after = word.substr(apostrophe + 1);
  if (after == "s" || is_turkic_) return word.substr(0, apostrophe);
  // Shorter endings are English contractions: 'll, 're, 'm.
  return after.size() >= 3 ? after : std::string_view();
}

Tokeniser::Taken Tokeniser::take_plain(const char* from, Gap& gap, PlainWord* words) const {
  const auto [alphanumerics, spaces, stops, apostrophes, capital_is, doubles] = classify_(from);
  const std::uint64_t inner = apostrophes & alphanumerics << 1 & alphanumerics >> 1;
  const std::uint64_t letters = alphanumerics | inner;
  const auto below = [](std::size_t bit) { return (std::uint64_t{1} << bit) - 1; };
  // A sign before a letter may be in an address, and what follows the last byte is unknown.
  std::uint64_t trouble = ~(letters | spaces | stops) | (stops & letters >> 1) | ~below(63);
  std::uint64_t long_words = letters;
  for (const int shift : {1, 2, 4, 8}) long_words &= long_words >> shift;
  trouble |= long_words | (letters & doubles & doubles >> 1);
  if (is_turkic_) trouble |= capital_is;
  const std::size_t first_trouble = __builtin_ctzll(trouble);
  // A word that touches the trouble is left for later.
  const std::uint64_t breaks = ~letters & below(first_trouble);
  const std::size_t plain = breaks ? 64 - __builtin_clzll(breaks) : 0;

  const std::uint64_t taken = letters & below(plain);
  std::uint64_t starts = taken & ~(taken << 1), ends = ~taken & taken << 1;
  // Adding a stop to the run of non-letters around it carries into the start of the next word.
  const std::uint64_t between = ~letters & below(plain);
  const std::uint64_t after_stops = (between + (stops & between)) & ~between;
  const std::uint64_t with_apostrophes = (taken + (inner & taken)) & ends;
  PlainWord* word = words;
  for (; starts; starts &= starts - 1, ends &= ends - 1, ++word) {
    const std::size_t start = __builtin_ctzll(starts), stop = __builtin_ctzll(ends);
    const ascii::Halves head = ascii::fold(from + start, stop - start);
    std::memcpy(word->head, &head, sizeof head);
    word->gap =
        static_cast<Gap>((after_stops >> start & 1) * static_cast<unsigned>(Gap::ends_clause));
    word->has_apostrophe = with_apostrophes >> stop & 1;
  }
  if (taken) words->gap = std::max(words->gap, std::exchange(gap, Gap::joins));
  if (after_stops >> plain & 1) gap = Gap::ends_clause;
  return {static_cast<std::uint32_t>(plain), static_cast<std::uint32_t>(word - words),
          first_trouble < 63 || plain == 0};
}

bool Tokeniser::read_any(char before, const char*& at, const char* end, Gap& gap) {
  if (literals_) {
    const std::string_view literal = literals_->read(alphabet_, before, at, end);
    if (!literal.empty()) return read_symbol(literal, gap);
  }
  const char* const start = at;
  const char sign = *at;
  if (is_alphanumeric(sign)) {
    at = skip_address(alphabet_, at, end);
  } else if (sign == '@' || (sign == '#' && clean_tweets_)) {
    at = skip_handle(alphabet_, at, end);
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
    case Kind::hyphen: {
      // Unless it touches a word, it is a dash.
      const bool is_dash = sign != '_' && alphabet_.kind_at(at, end) != Kind::letter;
      gap = std::max(gap, is_dash ? Gap::ends_clause : Gap::ends_phrase);
      return false;
    }
    case Kind::space:
      if (sign == '\n' && starts_afresh(at, end)) gap = Gap::ends_clause;
      return false;
    case Kind::invisible:
    case Kind::mark:
      return false;
    default:
      gap = std::max(gap, Gap::ends_phrase);
      return false;
  }
}

// A wrapped sentence goes on in lower case, on the very next line.
bool Tokeniser::starts_afresh(const char*& at, const char* end) const {
  for (const char* next = at; at < end; at = next) {
    const Character& character = alphabet_.read(next, end);
    if (*at == '\n') return true;
    if (character.kind != Kind::space) return character.is_capital;
  }
  return false;
}

bool Tokeniser::read_symbol(std::string_view folded, Gap& gap) {
  gap = Gap::ends_clause;
  token_ = {Word::of(folded), gap, true};
  return !clean_tweets_;
}

void Tokeniser::read_word(const char*& at, const char* end, Gap& gap) {
  std::size_t size = 0;
  bool has_marks = false, has_apostrophe = false, is_odd = false;
  std::uint32_t last = 0, last_but_one = 0;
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
    std::uint32_t letter;
    std::memcpy(&letter, &character, sizeof letter);
    is_odd |= (letter == kFoldedSharpS) | ((letter == last) & (letter == last_but_one));
    last_but_one = std::exchange(last, letter);
  }
  if (size > kLongestWord) size = 0;
  if (has_marks) order_marks(size);
  if (is_turkic_) size = restore_dots(size);
  const std::string_view word(buffer_, size);
  std::memset(buffer_ + size, 0, Word::kHeadBytes);
  token_ = {{{}, word},
            gap,
            false,
            is_odd || has_marks,
            has_apostrophe ? stem_of(word) : std::string_view()};
  std::memcpy(token_.word.head, buffer_, Word::kHeadBytes);
  gap = Gap::joins;
}

// A decomposed İ or Î has been read as a dotless i and a mark. The dot is part of the letter i.
std::size_t Tokeniser::restore_dots(std::size_t size) {
  constexpr std::string_view kDotless = "\xC4\xB1", kDot = "\xCC\x87";
  const std::string_view word(buffer_, size);
  std::size_t kept = 0;
  for (std::size_t at = 0; at < size;) {
    if (word.substr(at, 2) == kDotless &&
        alphabet_.kind_at(buffer_ + at + 2, buffer_ + size) == Kind::mark) {
      buffer_[kept++] = 'i';
      at += 2;
    } else if (kept > 0 && buffer_[kept - 1] == 'i' && word.substr(at, 2) == kDot) {
      at += 2;
    } else {
      buffer_[kept++] = buffer_[at++];
    }
  }
  return kept;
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
