// What is computed over many texts, on threads. No result depends on their number.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "parallel.hpp"
#include "text/lexicon.hpp"

namespace affectcore::text {

// A value for each Row and norm, by rows; NaN where there is none.
struct Values {
  const double* data;
  std::size_t norms;
};

// A place for each text. `means` holds one norm after another.
struct Scores {
  double* means;
  std::int64_t* tokens;
  std::int64_t* matched;
};

void score(const Lexicon& lexicon, Values values, const Texts& texts, Scores scores, Run& run);

// The rows that the texts match, in order, and each text's number of rows and of tokens.
struct Matches {
  std::vector<Row> rows;
  std::vector<std::int64_t> counts, tokens;
  std::vector<std::int64_t> places;  // If asked: for each row, the tokens before it in its text.
};

Matches find_matches(const Lexicon& lexicon, const Texts& texts, bool with_places, Run& run);

// The words, stems and respellings of the texts that the lexicon has not met, sorted.
std::vector<std::string> new_words(const Lexicon& lexicon, const Texts& texts, Run& run);

}  // namespace affectcore::text
