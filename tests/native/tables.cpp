#include <cstdio>

#include "check.hpp"
#include "tables/rows.hpp"

namespace affectcore::check {
namespace {

std::string spelled(double value) {
  if (std::isnan(value)) return "";
  char field[20];
  std::snprintf(field, sizeof field, "%.10g", value);
  return field;
}

const Check formatting("table rows", [](Run&) {
  constexpr size_t kRows = 13'001;
  auto doubles = random_values<double>(kRows, 1);
  std::vector<float> floats;
  std::vector<std::int64_t> offsets{0};
  std::string words, expected;
  for (size_t row = 0; row < kRows; ++row) {
    const long steps = std::lround(doubles[row] * (row % 2 ? 1e7 : 9e4));
    doubles[row] = row % 50 ? static_cast<double>(steps) / 1e4 : NAN;
    floats.push_back(static_cast<float>(doubles[row]));
    const std::string word(row % 21, row % 3 ? 'w' : '"');
    const std::string field = row % 3 || word.empty() ? word : '"' + word + word + '"';
    offsets.push_back(static_cast<std::int64_t>((words += word).size()));
    expected += field + ',' + spelled(doubles[row]) + ',' + spelled(doubles[row]) + '\n';
  }
  expect(tables::are_short(doubles.data(), kRows) && tables::are_short(floats.data(), kRows),
         "short numbers were called long");
  std::vector<tables::Column> columns(3);
  columns[0].offsets = offsets.data();
  columns[0].text = words.data();
  columns[1].floats = floats.data();
  columns[2].doubles = doubles.data();
  std::vector<char> room(tables::most_bytes(columns, kRows));
  const std::string found(room.data(), tables::format_rows(columns, kRows, ',', room.data()));
  expect(found == expected, "the text differs");

  doubles.back() = 0.12345;
  expect(!tables::are_short(doubles.data(), kRows), "a long number was called short");
});

}  // namespace
}  // namespace affectcore::check
