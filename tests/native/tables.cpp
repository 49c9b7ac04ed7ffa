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
  std::vector<tables::Column> columns(3);
  columns[0].offsets = offsets.data();
  columns[0].text = words.data();
  columns[1].floats = floats.data();
  columns[2].doubles = doubles.data();
  std::vector<char> room(tables::most_bytes(columns, kRows));
  const std::string found(room.data(), tables::format_rows(columns, kRows, ',', room.data()));
  expect(found == expected, "the text differs");

  const double long_numbers[] = {0.1 + 0.2, -1.7976931348623157e308, -1.2345678901234567e-5, 1e5};
  const std::int64_t integers[] = {0, INT64_MIN, 7, 100000};
  std::vector<tables::Column> others(2);
  others[0].doubles = long_numbers;
  others[1].integers = integers;
  room.resize(tables::most_bytes(others, 4));
  expect(std::string(room.data(), tables::format_rows(others, 4, ',', room.data())) ==
             "0.30000000000000004,0\n-1.7976931348623157e+308,-9223372036854775808\n"
             "-0.000012345678901234568,7\n100000,100000\n",
         "long numbers differ");
});

}  // namespace
}  // namespace affectcore::check
