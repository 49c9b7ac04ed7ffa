// Other ways to spell a word that the norms lack as it is written.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/alphabet.hpp"

namespace affectcore::text {

// The likeliest first: "ss" for a sharp s, then a stretched letter twice or once, so that "gooood"
// gives "good" before "god". `word` is folded.
std::vector<std::string> respellings(const Alphabet& alphabet, std::string_view word);

}  // namespace affectcore::text
