// Columns of a table as lines of delimited text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace affectcore::tables {

// Either numbers that pass `are_short`, or texts in Arrow's layout.
struct Column {
  const float* floats = nullptr;
  const double* doubles = nullptr;
  const std::int64_t* offsets = nullptr;
  const char* text = nullptr;
  const bool* formulas = nullptr;  // The texts that get an apostrophe before them.
};

// Whether each value is NaN, or is under 1024 in size and has at most four decimals.
bool are_short(const float* values, std::size_t count);
bool are_short(const double* values, std::size_t count);

// The room that `format_rows` needs.
std::size_t most_bytes(const std::vector<Column>& columns, std::size_t rows);

// Writes the lines into `out`, and gives their end. NaN is an empty field, and text gets
// the quotes that it needs.
char* format_rows(const std::vector<Column>& columns, std::size_t rows, char separator, char* out);

}  // namespace affectcore::tables
