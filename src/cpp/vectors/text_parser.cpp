#include <string>

#include "errors.hpp"
#include "vectors/decimal.hpp"
#include "vectors/fields.hpp"
#include "vectors/limits.hpp"
#include "vectors/parser.hpp"

namespace affectcore::vectors {
namespace {

constexpr std::string_view kSeparators = " \t";
constexpr std::size_t kNowhere = std::string_view::npos;

[[noreturn]] void fail(std::size_t line, const std::string& fault) {
  throw InputError("line " + std::to_string(line) + " " + fault);
}

std::string_view first_field(std::string_view text) {
  const char* const end = text.data() + text.size();
  const char* const first = std::find_if_not(text.data(), end, is_separator);
  return {first, static_cast<std::size_t>(std::find_if(first, end, is_separator) - first)};
}

bool is_number(std::string_view field) {
  float value;
  return parse_decimal(field.data(), field.data() + field.size(), &value);
}

std::size_t decimals(std::string_view number) {
  const std::size_t point = number.find('.');
  return point == kNowhere ? 0 : number.size() - point - 1;
}

// Tells a value too many from part of a phrase such as "web 2.0" or "route 66".
bool looks_like_value(std::string_view field, std::string_view true_value) {
  if (!is_number(field) || field.back() > '9') return false;
  return field[0] == '-' || field.substr(0, 2) == "0." ||
         decimals(field) >= std::min<std::size_t>(decimals(true_value), 2);
}

}  // namespace

std::size_t TextParser::split(std::string_view chunk, bool last, std::size_t most, Run& run) {
  records_.clear();
  chunk_end_ = chunk.data() + chunk.size();
  std::size_t used = 0, unended_line = 0;
  while (used < chunk.size() && records_.size() < most) {
    const std::size_t feed = chunk.find('\n', used);
    const std::size_t stop = feed == kNowhere ? chunk.size() : feed + 1;
    if (row_bytes_ + stop - used > kMaxRowBytes) {
      fail(lines_ + 1,
           "makes a row longer than the limit of " + std::to_string(kMaxRowBytes >> 20) + " MiB.");
    }
    if (feed == kNowhere && !last) break;
    const std::string_view line = chunk.substr(used, stop - used);
    used = stop;
    ++lines_;
    if (feed == kNowhere) unended_line = lines_;
    const std::size_t end = line.find_last_not_of(" \t\r\n");
    row_bytes_ = end == kNowhere ? row_bytes_ + line.size() : 0;
    if (end != kNowhere) records_.push_back({line.substr(0, 0), line.substr(0, end + 1), lines_});
  }
  for_each(records_.size(), run, [&](std::size_t item) {
    part_word_from_values(records_[item], records_[item].place == unended_line);
  });
  return used;
}

void TextParser::part_word_from_values(Record& record, bool ends_file) const {
  const char* const end = record.values.data() + record.values.size();
  const std::string_view line(record.word.data(),
                              static_cast<std::size_t>(end - record.word.data()));
  const std::size_t fields = AFFECTCORE_DISPATCH(count_fields)(line.data(), line.size());
  const auto wrong_count = [&] {
    return "has the wrong number of values: " + std::to_string(fields - 1) + " instead of " +
           std::to_string(dimension()) + ".";
  };
  const bool blank_word = is_separator(line[0]) && is_number(first_field(line));
  if (fields + blank_word <= dimension()) {
    fail(record.place, wrong_count() + (ends_file ? " The file is truncated there." : ""));
  }

  std::string_view rest = line, tail;
  for (std::size_t field = dimension(); field < fields; ++field) {
    tail = first_field(rest);
    rest = line.substr(static_cast<std::size_t>(tail.data() - line.data()) + tail.size());
    if (field > dimension() &&
        looks_like_value(tail, line.substr(line.find_last_of(kSeparators) + 1))) {
      fail(record.place, wrong_count());
    }
  }
  const std::size_t length =
      tail.empty() ? line.find_first_not_of(kSeparators) - 1 : line.size() - rest.size();
  if (length > kMaxWordBytes) {
    fail(record.place,
         "has a word longer than the limit of " + std::to_string(kMaxWordBytes) + " bytes.");
  }
  record.word = line.substr(0, length);
  record.values = line.substr(length);
}

void TextParser::read_row(const Record& record, float* row) const {
  const std::string_view values = record.values;
  const char* const bad =
      AFFECTCORE_DISPATCH(parse_fields)(values.data(), values.size(), chunk_end_, row);
  if (bad == nullptr) return;
  const std::string_view rest = values.substr(static_cast<std::size_t>(bad - values.data()));
  std::string field(first_field(rest).substr(0, 40));
  std::replace_if(field.begin(), field.end(), [](char c) { return c >> 5 == 0; }, '?');
  const bool comma = field.find(',') != kNowhere;
  fail(record.place, "has '" + field + "', which is not a number." +
                         (comma ? " Values need a decimal point, not a decimal comma." : ""));
}

}  // namespace affectcore::vectors
