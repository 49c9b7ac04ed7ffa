// Columns of a table as lines of delimited text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace affectcore::tables {

// Numbers of one type, or texts in Arrow's layout.
struct Column {
  const float* floats = nullptr;
  const double* doubles = nullptr;
  const std::int64_t* integers = nullptr;
  const std::int64_t* offsets = nullptr;
  const char* text = nullptr;
  const bool* formulas = nullptr;  // The texts that get an apostrophe before them.
};

// The room that `format_rows` needs.
std::size_t most_bytes(const std::vector<Column>& columns, std::size_t rows);

// Writes the lines into `out`, and gives their end. Numbers take their shortest exact form, NaN
// is an empty field, and text gets the quotes that it needs.
char* format_rows(const std::vector<Column>& columns, std::size_t rows, char separator, char* out);

}  // namespace affectcore::tables
