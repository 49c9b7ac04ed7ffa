// The parts of a fastText model that NumPy cannot read or compute quickly.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "parallel.hpp"

namespace affectcore::vectors {

// Appends the words of the whole dictionary entries in `chunk`, until `words` holds `most`.
// Returns the bytes that they take.
std::size_t split_dictionary(std::string_view chunk, std::size_t most,
                             std::vector<std::string_view>& words);

// How a model cuts words into character n-grams and hashes them.
class NgramScheme {
 public:
  // Only early models give n-grams to the end-of-sentence token.
  NgramScheme(int shortest, int longest, int buckets, bool cuts_sentence_end);

  // Appends the bucket of each n-gram of the word, repeats included.
  void append_buckets(std::string_view word, std::vector<std::int32_t>& buckets) const;

  std::size_t buckets() const { return static_cast<std::size_t>(buckets_); }

 private:
  int shortest_, longest_, buckets_;
  bool cuts_sentence_end_;
};

// Some or all of a model's n-gram vectors.
struct NgramTable {
  const float* matrix;
  std::size_t dimension;
  const std::int32_t* row_of_bucket;  // -1 for a bucket that is not held.
};

// Makes each row of `matrix` the mean of its word's n-gram vectors and, with `own_rows`, of what
// the row held before. A word that needs a bucket which is not held gets zeros.
void average_ngrams(const std::vector<std::string_view>& words, const NgramScheme& scheme,
                    const NgramTable& table, bool own_rows, float* matrix, Run& run);

}  // namespace affectcore::vectors
