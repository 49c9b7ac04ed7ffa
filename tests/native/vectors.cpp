#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "check.hpp"
#include "vectors/fasttext.hpp"
#include "vectors/parser.hpp"

namespace affectcore::check {
namespace {

using vectors::RowState;

constexpr size_t kRows = 2000, kDimension = 67, kZeroRow = 4, kInfiniteRow = 9;

std::string word_of(size_t row) { return "w\xC3\xB6rd" + std::to_string(row); }

std::vector<float> matrix() {
  auto values = random_values<float>(kRows * kDimension, 1);
  for (size_t at = 0; at < values.size(); at += 5) values[at] *= at % 2 ? 1e4f : 1e-5f;
  std::fill_n(&values[kZeroRow * kDimension], kDimension, 0.0f);
  values[(kInfiniteRow + 1) * kDimension - 1] = INFINITY;
  return values;
}

void compare(Run& run, vectors::Parser& parser, const std::string& file,
             const std::vector<float>& expected) {
  // With no byte to spare, so that the sanitizer sees any read past the end.
  const std::vector<char> chunk(file.begin(), file.end());
  const size_t used = parser.split({chunk.data(), chunk.size()}, true, kRows, run);
  expect(used == chunk.size() && parser.records().size() == kRows, "rows are missing");
  std::vector<std::int64_t> chosen(kRows);
  std::iota(chosen.begin(), chosen.end(), 0);
  std::vector<float> found(expected.size());
  std::vector<RowState> states(kRows), expected_states(kRows, RowState::usable);
  expected_states[kZeroRow] = RowState::zero;
  expected_states[kInfiniteRow] = RowState::not_finite;
  parser.read(chosen.data(), kRows, found.data(), states.data(), run);
  for (size_t row = 0; row < kRows; ++row) {
    expect(parser.records()[row].word == word_of(row), "a word differs");
  }
  expect(found == expected, "a value differs");
  expect(states == expected_states, "a row's state differs");
}

const Check text_files("text vector files", [](Run& run) {
  const char* const formats[] = {" %.6f", " %.9g", "\t%.3f", " %.4e", " %.5g", "  %.0f", " %.17g"};
  auto values = matrix();
  std::string file;
  for (size_t at = 0; at < values.size(); ++at) {
    const size_t row = at / kDimension;
    if (at % kDimension == 0) file += (row ? "\n" : "") + word_of(row);
    char field[40];
    std::snprintf(field, sizeof field, formats[(row % 3 ? row : at) % 7], values[at]);
    // Rounded twice, as NumPy and gensim do.
    values[at] = static_cast<float>(std::strtod(field, nullptr));
    file += field;
  }
  vectors::TextParser parser(kDimension, 0);
  compare(run, parser, file, values);
});

const Check binary_files("binary vector files", [](Run& run) {
  const auto values = matrix();
  std::string file;
  for (size_t row = 0; row < kRows; ++row) {
    file += (row ? "\n" : "") + word_of(row) + " ";
    file.append(reinterpret_cast<const char*>(&values[row * kDimension]), 4 * kDimension);
  }
  vectors::BinaryParser parser(kDimension);
  compare(run, parser, file, values);
});

// fastText's FNV-1a, which widens bytes as signed whatever the platform's char is.
size_t bucket_of(const std::string& ngram, size_t buckets) {
  std::uint32_t hash = 2166136261u;
  for (const char byte : ngram) hash = (hash ^ static_cast<std::int8_t>(byte)) * 16777619u;
  return hash % buckets;
}

const Check subwords("fastText n-gram means", [](Run& run) {
  constexpr size_t kBuckets = 101, kWords = 700;
  const auto table = random_values<float>(kBuckets * kDimension, 2);
  std::vector<std::int32_t> rows(kBuckets);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<std::string> words;
  for (size_t word = 0; word < kWords; ++word) words.push_back(word_of(word));
  std::vector<float> found(kWords * kDimension);
  vectors::average_ngrams({words.begin(), words.end()}, {3, 3, kBuckets, false},
                          {table.data(), kDimension, rows.data()}, false, found.data(), run);
  for (size_t word = 0; word < kWords; ++word) {
    std::vector<std::string> letters;
    for (const char byte : "<" + words[word] + ">") {
      if ((byte & 0xC0) != 0x80) letters.emplace_back();
      letters.back() += byte;
    }
    std::vector<double> mean(kDimension);
    for (size_t i = 2; i < letters.size(); ++i) {
      const size_t bucket = bucket_of(letters[i - 2] + letters[i - 1] + letters[i], kBuckets);
      for (size_t j = 0; j < kDimension; ++j) {
        mean[j] += table[bucket * kDimension + j] / static_cast<double>(letters.size() - 2);
      }
    }
    for (size_t j = 0; j < kDimension; ++j) {
      expect_near(found[word * kDimension + j], mean[j], 1e-6, "a mean");
    }
  }
});

}  // namespace
}  // namespace affectcore::check
