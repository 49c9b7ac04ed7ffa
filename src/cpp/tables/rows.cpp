#include "tables/rows.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>

namespace affectcore::tables {
namespace {

constexpr std::size_t kRowsPerBlock = 32;
constexpr std::uint32_t kStepsPerUnit = 10000;
// Beyond this, floats lie more than a step apart.
constexpr std::uint32_t kLimit = 1024;

// Up to seven characters and, in the top byte, their count: one register and one move.
class Piece {
 public:
  Piece() = default;
  explicit Piece(const std::string& text) : bits_(std::uint64_t{text.size()} << 56) {
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    std::memcpy(&bits_, text.data(), std::min<std::size_t>(text.size(), 7));
  }

  char* put(char* out) const {
    std::memcpy(out, &bits_, sizeof bits_);
    return out + (bits_ >> 56);
  }

 private:
  std::uint64_t bits_ = 0;
};

struct Number {
  Piece whole, fraction;
};

class Spellings {
 public:
  Spellings() {
    for (std::uint32_t whole = 0; whole <= kLimit; ++whole) {
      wholes_[0][whole] = Piece(std::to_string(whole));
      wholes_[1][whole] = Piece('-' + std::to_string(whole));
    }
    for (std::uint32_t steps = 1; steps < kStepsPerUnit; ++steps) {
      const std::string digits = std::to_string(kStepsPerUnit + steps);
      fractions_[steps] = Piece('.' + digits.substr(1, digits.find_last_not_of('0')));
    }
  }

  template <class T>
  void spell(const T* values, std::size_t count, Number* numbers) const {
    for (std::size_t i = 0; i < count; ++i) {
      const double size = std::fabs(values[i]);
      if (!(size < kLimit)) {
        numbers[i] = {};
        continue;
      }
      const auto steps = static_cast<std::uint32_t>(size * kStepsPerUnit + 0.5);
      numbers[i] = {wholes_[values[i] < 0][steps / kStepsPerUnit],
                    fractions_[steps % kStepsPerUnit]};
    }
  }

 private:
  Piece wholes_[2][kLimit + 1];
  Piece fractions_[kStepsPerUnit];
};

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

// Numbers are spelled first, a column at a time, so that none waits for its neighbour's length.
char* put_block(const std::vector<Column>& columns, std::size_t first, std::size_t rows,
                char separator, Number* numbers, char* out) {
  static const Spellings spellings;
  const Column* const column = columns.data();
  const std::size_t width = columns.size();
  for (std::size_t c = 0; c < width; ++c) {
    if (column[c].floats) spellings.spell(column[c].floats + first, rows, numbers + c * rows);
    if (column[c].doubles) spellings.spell(column[c].doubles + first, rows, numbers + c * rows);
  }
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t c = 0; c < width; ++c) {
      if (const std::int64_t* offsets = column[c].offsets) {
        offsets += first + row;
        out = std::copy(column[c].text + offsets[0], column[c].text + offsets[1], out);
      } else {
        const Number number = numbers[c * rows + row];
        out = number.fraction.put(number.whole.put(out));
      }
      *out++ = separator;
    }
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
    bytes += column.offsets ? static_cast<std::size_t>(column.offsets[rows] - column.offsets[0])
                            : rows * sizeof(Number);
  }
  return bytes;
}

char* format_rows(const std::vector<Column>& columns, std::size_t rows, char separator, char* out) {
  std::vector<Number> numbers(columns.size() * kRowsPerBlock);
  for (std::size_t row = 0; row < rows && !columns.empty(); row += kRowsPerBlock) {
    out = put_block(columns, row, std::min(kRowsPerBlock, rows - row), separator, numbers.data(),
                    out);
  }
  return out;
}

}  // namespace affectcore::tables
