#pragma once

#include <cstdint>

namespace affectcore::vectors {

// These two are static, as the SIMD builds use them too.
static inline bool is_separator(char c) { return c == ' ' || c == '\t'; }

// The number whose digits are these bytes, lowest byte first.
static inline std::uint64_t join_eight_digits(std::uint64_t digits) {
  const std::uint64_t twos = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  const std::uint64_t fours = (twos * 100 + (twos >> 16)) & 0x0000FFFF0000FFFF;
  return (fours * 10'000 + (fours >> 32)) & 0xFFFFFFFF;
}

// Reads the field at `begin`, which runs to a space, a tab or `end`, in any locale. Its value is
// the nearest double, rounded to float, as in NumPy and gensim. False if it is not a number.
bool parse_decimal(const char* begin, const char* end, float* value);

}  // namespace affectcore::vectors
