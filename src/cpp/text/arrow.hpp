// Views of the strings in an Arrow array, checked against the sizes of its buffers.
#pragma once

#include <string_view>
#include <vector>

#include "text/lexicon.hpp"

namespace affectcore::text {

enum class ArrowLayout { string, large_string, string_view };

// Appends `length` texts, from the array's `offset`. A null is an empty text.
void append_arrow(Texts& texts, ArrowLayout layout, const std::vector<std::string_view>& buffers,
                  std::size_t offset, std::size_t length);

}  // namespace affectcore::text
