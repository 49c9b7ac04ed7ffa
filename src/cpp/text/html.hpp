// What is left of HTML in collected texts: entities and tags.
#pragma once

#include <string>
#include <string_view>

#include "text/alphabet.hpp"

namespace affectcore::text {

// The text as a browser shows it, in linear time: `text` itself, or a view of `buffer`.
// A tag that only styles words vanishes, and any other becomes a blank line.
std::string_view without_html(const Alphabet& alphabet, std::string_view text, std::string& buffer);

}  // namespace affectcore::text
