#include "tables/rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "tables/digits.hpp"

namespace affectcore::tables {
namespace {

// Room for a number, whose parts are copied at their full width.
constexpr std::size_t kNumberBytes = 16;

struct Whole {
  char text[7];  // With the point after it.
  std::uint8_t size;
};

std::array<Whole, kMissing + 1> spell_wholes() {
  std::array<Whole, kMissing + 1> wholes{};
  for (std::uint32_t code = 0; code < kMissing; ++code) {
    const std::string text = (code < kNegative ? "" : "-") + std::to_string(code % kNegative);
    wholes[code].size = static_cast<std::uint8_t>(text.size());
    (text + '.').copy(wholes[code].text, sizeof wholes[code].text);
  }
  return wholes;
}

template <class T>
bool all_short(const T* values, std::size_t count) {
  // Adding this rounds to a whole number, in a loop that vectorises on every instruction set.
  constexpr double kRounder = 0x1.8p52;
  T failed = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const T value = values[i];
    const double steps = (static_cast<double>(value) * kStepsPerUnit + kRounder) - kRounder;
    const T rounded = static_cast<T>(steps / kStepsPerUnit);
    const int wrong = int{rounded < value} | int{rounded > value} | int{std::fabs(value) >= kLimit};
    failed = wrong ? 1 : failed;
  }
  return failed == 0;
}

// Every usual separator needs quotes, as a spreadsheet may split at another than ours. There is no
// branch, so that the compiler vectorises it.
bool needs_quotes(const char* first, const char* last) {
  unsigned char found = 0;
  for (const char* at = first; at != last; ++at) {
    const char c = *at;
    found |= static_cast<unsigned char>(int{c == ','} | int{c == ';'} | int{c == '\t'} |
                                        int{c == '\r'} | int{c == '\n'} | int{c == '"'});
  }
  return found != 0;
}

char* put_text(const char* first, const char* last, bool quoted, bool formula, char* out) {
  if (quoted) *out++ = '"';
  *out = '\'';
  out += formula;
  while (quoted) {
    const void* quote = std::memchr(first, '"', static_cast<std::size_t>(last - first));
    if (!quote) break;
    const char* after = static_cast<const char*>(quote) + 1;
    out = std::copy(first, after, out);
    *out++ = '"';
    first = after;
  }
  out = std::copy(first, last, out);
  if (quoted) *out++ = '"';
  return out;
}

char* put_numbers(const Digits* first, const Digits* last, std::size_t row, const Whole* wholes,
                  char separator, char* out) {
  for (const Digits* digits = first; digits != last; ++digits) {
    const Whole& whole = wholes[digits->whole[row]];
    const std::uint32_t decimals = digits->decimals[row], shown = digits->shown[row];
    const std::size_t size = whole.size;
    std::memcpy(out, &whole, sizeof whole);
    std::memcpy(out + size + 1, &decimals, sizeof decimals);
    out += size + shown;
    *out++ = separator;
  }
  return out;
}

// Numbers are spelled first, a column at a time, so that none waits for its neighbour's length.
char* put_block(const std::vector<Column>& columns, std::size_t first, std::size_t rows,
                char separator, Digits* digits, char* out) {
  static const auto wholes = spell_wholes();
  std::vector<std::pair<std::size_t, bool>> texts;  // Most blocks of words need no quotes at all.
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const auto& [floats, doubles, offsets, text, formulas] = columns[c];
    if (floats) AFFECTCORE_DISPATCH(float_digits)(floats + first, rows, digits[c]);
    if (doubles) AFFECTCORE_DISPATCH(double_digits)(doubles + first, rows, digits[c]);
    if (offsets)
      texts.emplace_back(c, needs_quotes(text + offsets[first], text + offsets[first + rows]));
  }
  for (std::size_t row = 0; row < rows; ++row) {
    const Digits* next = digits;
    for (const auto& [c, any_quotes] : texts) {
      out = put_numbers(next, digits + c, row, wholes.data(), separator, out);
      const std::int64_t* offsets = columns[c].offsets + first + row;
      const char *start = columns[c].text + offsets[0], *end = columns[c].text + offsets[1];
      const bool formula = columns[c].formulas && columns[c].formulas[first + row];
      out = put_text(start, end, any_quotes && needs_quotes(start, end), formula, out);
      *out++ = separator;
      next = digits + c + 1;
    }
    out = put_numbers(next, digits + columns.size(), row, wholes.data(), separator, out);
    out[-1] = '\n';
  }
  return out;
}

}  // namespace

bool are_short(const float* values, std::size_t count) { return all_short(values, count); }

bool are_short(const double* values, std::size_t count) { return all_short(values, count); }

std::size_t most_bytes(const std::vector<Column>& columns, std::size_t rows) {
  std::size_t bytes = rows * columns.size();
  for (const Column& column : columns) {
    bytes +=
        column.offsets
            ? 2 * (static_cast<std::size_t>(column.offsets[rows] - column.offsets[0]) + 2 * rows)
            : rows * kNumberBytes;
  }
  return bytes;
}

char* format_rows(const std::vector<Column>& columns, std::size_t rows, char separator, char* out) {
  std::vector<Digits> digits(columns.size());
  for (std::size_t row = 0; row < rows && !columns.empty(); row += kRowsPerBlock) {
    out =
        put_block(columns, row, std::min(kRowsPerBlock, rows - row), separator, digits.data(), out);
  }
  return out;
}

}  // namespace affectcore::tables
