// The input's first lines are a lexicon, and the whole is a text. Beyond memory errors, this finds
// tokens that depend on where blocks start, or that differ between the ASCII and the general path.
#include <cstdlib>
#include <memory>
#include <string>
#include <tuple>

#include "errors.hpp"
#include "text/arrow.hpp"
#include "text/markup.hpp"
#include "text/respelling.hpp"
#include "text/scoring.hpp"

namespace affectcore::text {
namespace {

void check(bool holds) {
  if (!holds) std::abort();
}

Kind ascii_kind(char byte) {
  const auto among = [&](std::string_view bytes) { return bytes.find(byte) != bytes.npos; };
  if (is_alphanumeric(byte)) return Kind::letter;
  if (among(" \t\n")) return Kind::space;
  if (among(".,;:!?()")) return Kind::stop;
  if (among("-_")) return Kind::hyphen;
  return byte == '\'' ? Kind::apostrophe : Kind::other;
}

// Past ASCII the characters are invented: of every kind, and folding to up to the most bytes.
Alphabet::Page describe(char32_t code, bool is_turkic) {
  Alphabet::Page page;
  for (Character& character : page) {
    std::string folded(1, lower(static_cast<char>(code)));
    if (code < 0x80) {
      character.kind = ascii_kind(folded[0]);
      character.is_capital = code >= 'A' && code <= 'Z';
      if (is_turkic && code == 'I') folded = "\xC4\xB1";
    } else {
      character.kind = static_cast<Kind>(code % 9);
      character.combining_class = character.kind == Kind::mark ? code % 5 : 0;
      folded = {static_cast<char>(0xC4 | (code >> 6 & 3)), static_cast<char>(0x80 | (code & 0x3F))};
      if (code % 7 == 0) folded.resize(Character::kMostBytes, 'x');
    }
    character.size = static_cast<std::uint8_t>(folded.copy(character.folded, folded.size()));
    ++code;
  }
  return page;
}

const Alphabet::Entities entities{
    {"lt", "<"}, {"gt", ">"}, {"e", "\xC3\xA9"}, {"long", "-a-b-c-d-"}};
const Alphabet usual([](char32_t code) { return describe(code, false); }, entities);
const Alphabet turkic([](char32_t code) { return describe(code, true); }, entities);

auto tokens_of(Tokeniser tokeniser, const std::string& text) {
  // A copy of the exact size, so that ASan sees any read beyond it.
  const std::vector<char> exact(text.begin(), text.end());
  std::vector<std::tuple<std::string, std::string, Gap, bool, std::vector<std::string>>> tokens;
  tokeniser.split({exact.data(), exact.size()}, [&](const Token& token) {
    const Word expected = Word::of(token.word.text);
    check(token.word.text.size() <= kLongestWord);
    check(token.word.head[0] == expected.head[0] && token.word.head[1] == expected.head[1]);
    tokens.emplace_back(
        token.word.text, token.stem, token.gap, token.is_symbol,
        token.is_odd ? respellings(usual, token.word.text) : std::vector<std::string>());
  });
  return tokens;
}

void try_tokeniser(const Tokeniser& tokeniser, const std::string& text) {
  const auto tokens = tokens_of(tokeniser, text);
  check(tokens == tokens_of(tokeniser, std::string(text.size() % 64, ' ') + text + " "));
  std::string with_tabs = text;  // A word that touches a tab takes the general path.
  std::replace(with_tabs.begin(), with_tabs.end(), ' ', '\t');
  check(tokens == tokens_of(tokeniser, with_tabs));
}

void try_scoring(std::string_view text) {
  Texts entries;
  for (std::size_t at = 0, end; entries.size() < 80 && (end = text.find('\n', at)) != text.npos;
       at = end + 1) {
    entries.push_back(text.substr(at, end - at));
  }
  const auto counted = std::make_unique<bool[]>(entries.size());
  for (std::size_t row = 0; row < entries.size(); ++row) counted[row] = row % 5 != 4;
  Run run;
  const Lexicon lexicon(
      text.size() % 3 ? usual : turkic,
      {entries, counted.get(), {{"dogs", "ice creams"}, {"dog", "ice cream"}}, {"blank"}},
      {{"not", "don't", "no way"}, {"but", "not only"}, 3}, text.size() % 5 == 0, run);
  try_tokeniser(lexicon.tokeniser(), std::string(text));
  const std::vector<double> ones(2 * entries.size(), 1.0);
  double mean;
  std::int64_t tokens, matched;
  score(lexicon, {ones.data(), 1}, {text}, {&mean, &tokens, &matched}, run);
  check(matched <= tokens && (matched ? mean == 1 : mean != mean));
  const Matches found = find_matches(lexicon, {text}, true, run);
  check(found.rows.size() == static_cast<std::size_t>(matched) && found.tokens[0] == tokens);
  check(std::is_sorted(found.places.begin(), found.places.end()));
  check(found.places.size() == found.rows.size() && (!matched || found.places.back() < tokens));
  for (const auto& word : new_words(lexicon, {text}, run)) check(!lexicon.has_met(Word::of(word)));
}

void try_arrow(std::string_view bytes) {
  for (const auto layout :
       {ArrowLayout::string, ArrowLayout::large_string, ArrowLayout::string_view}) {
    Texts texts;
    try {
      append_arrow(texts, layout, {bytes.substr(0, bytes.size() % 2), bytes, bytes}, 1, 3);
    } catch (const InputError&) {
    }
    for (const auto text : texts) {
      check(text.empty() || (text.begin() >= bytes.begin() && text.end() <= bytes.end()));
    }
  }
}

}  // namespace
}  // namespace affectcore::text

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  affectcore::text::try_scoring(text);
  affectcore::text::try_arrow(text);
  return 0;
}
