#include "vectors/fasttext.hpp"

#include <string>

#include "errors.hpp"
#include "vectors/limits.hpp"

namespace affectcore::vectors {
namespace {

constexpr int kMaxNgramLength = 100;

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

std::size_t split_dictionary(std::string_view chunk, std::size_t most,
                             std::vector<std::string_view>& words) {
  constexpr std::size_t kAfterWord = 1 + 8 + 1;  // NUL, count and type.
  std::size_t used = 0;
  while (words.size() < most) {
    const std::string_view rest = chunk.substr(used);
    const std::size_t length = std::min(rest.find('\0'), rest.size());
    if (length > kMaxWordBytes) {
      throw InputError("its dictionary has a word longer than the limit of " +
                       std::to_string(kMaxWordBytes) + " bytes.");
    }
    if (length + kAfterWord > rest.size()) break;
    words.push_back(rest.substr(0, length));
    used += length + kAfterWord;
  }
  return used;
}

NgramScheme::NgramScheme(int shortest, int longest, int buckets, bool cuts_sentence_end)
    : shortest_(shortest),
      longest_(buckets > 0 ? longest : 0),
      buckets_(buckets),
      cuts_sentence_end_(cuts_sentence_end) {
  if (shortest < 0 || longest < 0 || longest > kMaxNgramLength || buckets < 0) {
    throw InputError("it is damaged: its n-gram settings are impossible.");
  }
}

void NgramScheme::append_buckets(std::string_view word, std::vector<std::int32_t>& buckets) const {
  if (word == "</s>" && !cuts_sentence_end_) return;
  const std::string text = '<' + std::string(word) + '>';
  for (std::size_t start = 0; start < text.size(); ++start) {
    if (continues_character(text[start])) continue;
    std::uint32_t hash = 2166136261u;
    std::size_t at = start;
    for (int length = 1; length <= longest_ && at < text.size(); ++length) {
      do {
        // FNV-1a, but for fastText's sign extension.
        hash = (hash ^ static_cast<std::uint32_t>(static_cast<std::int8_t>(text[at]))) * 16777619u;
      } while (++at < text.size() && continues_character(text[at]));
      const bool lone_bracket = length == 1 && (start == 0 || at == text.size());
      if (length < shortest_ || lone_bracket) continue;
      buckets.push_back(static_cast<std::int32_t>(hash % static_cast<std::uint32_t>(buckets_)));
    }
  }
}

void average_ngrams(const std::vector<std::string_view>& words, const NgramScheme& scheme,
                    const NgramTable& table, bool own_rows, float* matrix, Run& run) {
  constexpr std::size_t kWordsPerTask = 128;
  const std::size_t dimension = table.dimension;
  parallel_for(run, ceil_div(words.size(), kWordsPerTask), [&](std::size_t task, std::size_t) {
    std::vector<std::int32_t> rows;
    const std::size_t stop = std::min(words.size(), (task + 1) * kWordsPerTask);
    for (std::size_t word = task * kWordsPerTask; word < stop; ++word) {
      rows.clear();
      scheme.append_buckets(words[word], rows);
      for (std::int32_t& row : rows) row = table.row_of_bucket[row];
      const bool held = std::find(rows.begin(), rows.end(), -1) == rows.end();
      float* const mean = matrix + word * dimension;
      if (!own_rows || !held) std::fill_n(mean, dimension, 0.0f);
      if (rows.empty() || !held) continue;
      const auto values_of = [&](std::int32_t row) {
        return table.matrix + static_cast<std::size_t>(row) * dimension;
      };
      for (const std::int32_t row : rows) __builtin_prefetch(values_of(row));
      for (const std::int32_t row : rows) {
        const float* const values = values_of(row);
        for (std::size_t at = 0; at < dimension; ++at) mean[at] += values[at];
      }
      const auto count = static_cast<float>(rows.size() + own_rows);
      for (std::size_t at = 0; at < dimension; ++at) mean[at] /= count;
    }
  });
}

}  // namespace affectcore::vectors
