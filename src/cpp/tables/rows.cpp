#include "tables/rows.hpp"

#include <charconv>
#include <cmath>
#include <cstring>

namespace affectcore::tables {
namespace {

constexpr std::size_t kRowsPerChunk = 4096;
constexpr std::uint32_t kStepsPerUnit = 10000;
constexpr std::size_t kMostWholeDigits = 9;
constexpr double kDoubleLimit = 1e9;
// Beyond this, floats lie more than a step apart.
constexpr float kFloatLimit = 1024;

// A point and four digits, of which `length` count once trailing zeros are dropped.
struct Fraction {
  char text[7];
  std::uint8_t length;
};

// A sign, the digits, and a whole Fraction, which is copied in one move.
constexpr std::size_t kMostNumberBytes = 1 + kMostWholeDigits + sizeof(Fraction);

std::vector<Fraction> all_fractions() {
  std::vector<Fraction> fractions(kStepsPerUnit);
  for (std::uint32_t steps = 0; steps < kStepsPerUnit; ++steps) {
    Fraction& fraction = fractions[steps];
    fraction.text[0] = '.';
    for (std::uint32_t rest = steps, place = 4; place > 0; rest /= 10, --place) {
      fraction.text[place] = static_cast<char>('0' + rest % 10);
      if (fraction.length == 0 && rest % 10 != 0) {
        fraction.length = static_cast<std::uint8_t>(place + 1);
      }
    }
  }
  return fractions;
}

template <class T>
bool all_short(const T* values, std::size_t count, T limit) {
  // Adding this rounds to a whole number, in a loop that vectorises on every instruction set.
  constexpr double kRounder = 0x1.8p52;
  T failed = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const T value = values[i];
    const double steps = (static_cast<double>(value) * kStepsPerUnit + kRounder) - kRounder;
    const T rounded = static_cast<T>(steps / kStepsPerUnit);
    failed = (rounded < value) | (rounded > value) | (std::fabs(value) >= limit) ? 1 : failed;
  }
  return failed == 0;
}

char* put_number(char* out, double value, const Fraction* fractions) {
  if (!(std::fabs(value) < kDoubleLimit)) return out;
  *out = '-';
  out += value < 0;
  const auto steps = static_cast<std::int64_t>(std::fabs(value) * kStepsPerUnit + 0.5);
  const auto whole = static_cast<std::uint32_t>(static_cast<std::uint64_t>(steps) / kStepsPerUnit);
  if (whole < 10) {
    *out++ = static_cast<char>('0' + whole);
  } else {
    out = std::to_chars(out, out + kMostWholeDigits, whole).ptr;
  }
  const Fraction& fraction = fractions[steps - std::int64_t{whole} * kStepsPerUnit];
  std::memcpy(out, &fraction, sizeof fraction);
  return out + fraction.length;
}

}  // namespace

bool are_short(const float* values, std::size_t count) {
  return all_short(values, count, kFloatLimit);
}

bool are_short(const double* values, std::size_t count) {
  return all_short(values, count, kDoubleLimit);
}

std::size_t most_bytes(const std::vector<Column>& columns, std::size_t rows) {
  std::size_t bytes = rows * columns.size();
  for (const Column& column : columns) {
    bytes += column.offsets ? static_cast<std::size_t>(column.offsets[rows] - column.offsets[0])
                            : rows * kMostNumberBytes;
  }
  return bytes;
}

std::vector<std::string_view> format_rows(const std::vector<Column>& columns, std::size_t rows,
                                          char separator, char* out, Run& run) {
  static const std::vector<Fraction> table = all_fractions();
  std::vector<std::string_view> stretches(columns.empty() ? 0 : ceil_div(rows, kRowsPerChunk));
  parallel_for(run, stretches.size(), [&](std::size_t chunk, std::size_t) {
    const Fraction* const fractions = table.data();
    const std::size_t first = chunk * kRowsPerChunk, last = std::min(first + kRowsPerChunk, rows);
    char* const start = out + most_bytes(columns, first);
    char* end = start;
    for (std::size_t row = first; row < last; ++row) {
      for (const Column& column : columns) {
        if (column.offsets) {
          end = std::copy(column.text + column.offsets[row], column.text + column.offsets[row + 1],
                          end);
        } else {
          end =
              put_number(end, column.floats ? column.floats[row] : column.doubles[row], fractions);
        }
        *end++ = separator;
      }
      end[-1] = '\n';
    }
    stretches[chunk] = {start, static_cast<std::size_t>(end - start)};
  });
  return stretches;
}

}  // namespace affectcore::tables
