#include <cctype>
#include <set>

#include "check.hpp"
#include "text/scoring.hpp"

namespace affectcore::check {
namespace {

using text::Kind;

// ASCII, and all from U+0100 as caseless letters, whose pages the threads load as they meet them.
text::Alphabet::Page describe(char32_t first) {
  text::Alphabet::Page page;
  for (char32_t code = first; code < first + page.size(); ++code) {
    text::Character& character = page[code - first];
    if (code >= 0x100) {
      character.kind = Kind::letter;
      character.folded[character.size++] = static_cast<char>(0xC0 | code >> 6);
      character.folded[character.size++] = static_cast<char>(0x80 | (code & 0x3F));
    } else if (code < 0x80) {
      const int ascii = static_cast<int>(code);
      character.folded[character.size++] = static_cast<char>(std::tolower(ascii));
      if (std::isalnum(ascii)) character.kind = Kind::letter;
      if (std::isspace(ascii)) character.kind = Kind::space;
      if (ascii == '.' || ascii == ',' || ascii == '!') character.kind = Kind::stop;
    }
  }
  return page;
}

std::string word_of(size_t number) {
  std::string word;
  for (size_t at = 0; at <= number % 23; ++at) word += static_cast<char>('a' + (number + at) % 26);
  if (number % 9 == 0) word += {static_cast<char>(0xC4 + number % 28), '\xA1'};
  return word + std::to_string(number);
}

// Texts are made from a list of words, so that their tokens are known without tokenising.
const Check scoring("text scoring", [](Run& run) {
  constexpr size_t kEntries = 300, kWords = 400, kTexts = 4000;
  const char* const gaps[] = {" ", " ", " ", ", ", "! ", "\n", " (", "  "};
  std::vector<std::string> entries;
  for (size_t entry = 0; entry < kEntries; ++entry) entries.push_back(word_of(entry));
  const auto values = random_values<double>(2 * kEntries, 1);

  std::mt19937 bits(2);
  std::vector<std::vector<char>> storage;  // Exact sizes let the sanitizer see a read past an end.
  text::Texts texts;
  std::vector<std::int64_t> tokens, counts(kTexts);
  std::vector<double> sums(kTexts);
  std::vector<text::Row> rows;
  std::set<std::string> vocabulary;
  for (size_t at = 0; at < kTexts; ++at) {
    std::string line;
    tokens.push_back(at % 1000 == 7 ? 900 : bits() % 30);
    for (std::int64_t token = 0; token < tokens.back(); ++token) {
      const size_t number = bits() % kWords;
      std::string word = word_of(number);
      if (number < kEntries) {
        rows.push_back(static_cast<text::Row>(number));
        sums[at] += values[number];
        ++counts[at];
      }
      vocabulary.insert(word);
      if (bits() % 4 == 0) word[0] = static_cast<char>(std::toupper(word[0]));
      line += (token ? gaps[bits() % 8] : "") + word;
    }
    storage.emplace_back(line.begin(), line.end());
    texts.emplace_back(storage.back().data(), line.size());
  }

  const text::Alphabet alphabet(describe);
  bool counted[kEntries];
  std::fill_n(counted, kEntries, true);
  const text::Lexicon lexicon(alphabet, {{entries.begin(), entries.end()}, counted}, {}, false,
                              run);
  std::vector<double> means(kTexts);
  std::vector<std::int64_t> found_tokens(kTexts), found_counts(kTexts);
  text::score(lexicon, {values.data(), 1}, texts,
              {means.data(), found_tokens.data(), found_counts.data()}, run);
  expect(found_tokens == tokens && found_counts == counts, "the counts differ");
  for (size_t at = 0; at < kTexts; ++at) {
    expect(std::isnan(means[at]) == (counts[at] == 0), "a mean is wrongly missing or present");
    if (counts[at]) expect_near(means[at], sums[at] / counts[at], 1e-12, "a mean");
  }
  const auto matches = text::find_matches(lexicon, texts, false, run);
  expect(matches.rows == rows && matches.counts == counts, "the matches differ");

  // Without entries, no page is loaded until the threads race for it.
  const text::Alphabet unread(describe);
  expect(text::new_words(text::Lexicon(unread, {{}, counted}, {}, false, run), texts, run) ==
             std::vector<std::string>(vocabulary.begin(), vocabulary.end()),
         "the new words differ");
});

}  // namespace
}  // namespace affectcore::check
