// Columns of a table as lines of delimited text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "parallel.hpp"

namespace affectcore::tables {

// Either numbers that pass `are_short`, or fields that are already quoted, in Arrow's layout.
struct Column {
  const float* floats = nullptr;
  const double* doubles = nullptr;
  const std::int64_t* offsets = nullptr;
  const char* text = nullptr;
};

// Whether each value is NaN, or is under 1024 in size and has at most four decimals.
bool are_short(const float* values, std::size_t count);
bool are_short(const double* values, std::size_t count);

// The room that `format_rows` needs for the first `rows` rows.
std::size_t most_bytes(const std::vector<Column>& columns, std::size_t rows);

// Writes the lines into `out`, in stretches with gaps between them. NaN is an empty field.
std::vector<std::string_view> format_rows(const std::vector<Column>& columns, std::size_t rows,
                                          char separator, char* out, Run& run);

}  // namespace affectcore::tables
