#include "tables/rows.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string>

#include "tables/digits.hpp"

namespace affectcore::tables {
namespace {

constexpr std::size_t kNumberBytes = 26;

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

// Whether each value is NaN, or is under kLimit in size and has at most four decimals.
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

// Zero for each byte that needs quotes. Every usual separator does, as a spreadsheet may split at
// another than ours. Written with minima, so that the compiler vectorises it.
void mark_special(const char* __restrict text, std::size_t size, unsigned char* __restrict marks) {
  for (std::size_t i = 0; i < size; ++i) {
    const auto from = [&](char special) { return static_cast<unsigned char>(text[i] ^ special); };
    marks[i] = std::min(std::min(std::min(from(','), from(';')), std::min(from('\t'), from('"'))),
                        std::min(from('\r'), from('\n')));
  }
}

// Text scores have ten decimals, which integers spell far sooner than the general method does.
constexpr std::uint64_t kTenDecimals = 10'000'000'000;

char* put_ten_decimals(std::uint64_t steps, char* out) {
  out = std::to_chars(out, out + kNumberBytes, steps / kTenDecimals).ptr;
  if (steps % kTenDecimals == 0) return out;
  // The leading 1 keeps the zeros after the point, and the point then takes its place.
  char* end = std::to_chars(out, out + 11, kTenDecimals + steps % kTenDecimals).ptr;
  *out = '.';
  while (end[-1] == '0') --end;
  return end;
}

template <class T>
char* put_float(T value, char* out) {
  if (std::isnan(value)) return out;
  // From the upper limit on, fixed notation would show digits that the type does not hold.
  const double size = std::fabs(value), limit = sizeof(T) == 4 ? 1e7 : 1e15;
  const bool fixed = size == 0 || (size >= 1e-5 && size < limit);
  if (sizeof(T) == 8 && fixed && size < 1e5) {
    const auto steps = static_cast<std::int64_t>(size * 1e10 + 0.5);
    if (static_cast<double>(steps) / 1e10 == size) {
      if (std::signbit(value)) *out++ = '-';
      return put_ten_decimals(static_cast<std::uint64_t>(steps), out);
    }
  }
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  return std::to_chars(out, out + kNumberBytes, value, format).ptr;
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

// A column of a block that is not of short numbers.
struct Other {
  std::size_t column;
  const unsigned char* marks;  // Null if no text needs quotes, as in most blocks of words.
};

char* put_other(const Column& column, const unsigned char* marks, std::size_t first,
                std::size_t row, char* out) {
  if (column.floats) return put_float(column.floats[row], out);
  if (column.doubles) return put_float(column.doubles[row], out);
  if (column.integers) return std::to_chars(out, out + kNumberBytes, column.integers[row]).ptr;
  const std::int64_t start = column.offsets[row], end = column.offsets[row + 1];
  const bool quoted = marks && std::memchr(marks + (start - column.offsets[first]), 0,
                                           static_cast<std::size_t>(end - start));
  return put_text(column.text + start, column.text + end, quoted,
                  column.formulas && column.formulas[row], out);
}

}  // namespace

std::size_t most_bytes(const std::vector<Column>& columns, std::size_t rows) {
  std::size_t bytes = rows * columns.size() * (kNumberBytes + 1);
  for (const Column& column : columns) {
    if (column.offsets)
      bytes += 2 * static_cast<std::size_t>(column.offsets[rows] - *column.offsets);
  }
  return bytes;
}

// Short numbers are spelled first, a column at a time, so that none waits for its neighbour's
// length.
char* format_rows(const std::vector<Column>& columns, std::size_t rows, char separator, char* out) {
  static const auto wholes = spell_wholes();
  std::vector<Digits> digits(columns.size());
  std::vector<std::vector<unsigned char>> marks(columns.size());
  std::vector<Other> others;
  for (std::size_t first = 0; first < rows && !columns.empty(); first += kRowsPerBlock) {
    const std::size_t count = std::min(kRowsPerBlock, rows - first);
    others.clear();
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const Column& column = columns[c];
      if (column.floats && all_short(column.floats + first, count)) {
        AFFECTCORE_DISPATCH(float_digits)(column.floats + first, count, digits[c]);
      } else if (column.doubles && all_short(column.doubles + first, count)) {
        AFFECTCORE_DISPATCH(double_digits)(column.doubles + first, count, digits[c]);
      } else if (const std::int64_t* offsets = column.offsets) {
        const auto size = static_cast<std::size_t>(offsets[first + count] - offsets[first]);
        if (size >= marks[c].size()) marks[c].resize(size + 1);
        mark_special(column.text + offsets[first], size, marks[c].data());
        others.push_back({c, std::memchr(marks[c].data(), 0, size) ? marks[c].data() : nullptr});
      } else {
        others.push_back({c, nullptr});
      }
    }
    for (std::size_t row = 0; row < count; ++row) {
      const Digits* next = digits.data();
      for (const auto& [c, special] : others) {
        out = put_numbers(next, &digits[c], row, wholes.data(), separator, out);
        out = put_other(columns[c], special, first, first + row, out);
        *out++ = separator;
        next = &digits[c] + 1;
      }
      out = put_numbers(next, digits.data() + columns.size(), row, wholes.data(), separator, out);
      out[-1] = '\n';
    }
  }
  return out;
}

}  // namespace affectcore::tables
