#pragma once

namespace affectcore::vectors {

// Reads all of [begin, end) as a number, in any locale: the nearest double, rounded to float, which
// is what NumPy and gensim give. False if it is not a number.
bool parse_decimal(const char* begin, const char* end, float* value);

}  // namespace affectcore::vectors
