// Every input is tried as each kind of vector file. Beyond memory errors, this finds results that
// depend on where chunks end, and numbers that differ from strtod's.
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <string>

#include "errors.hpp"
#include "vectors/fasttext.hpp"
#include "vectors/fields.hpp"
#include "vectors/parser.hpp"
#include "vectors/word_set.hpp"

namespace affectcore::vectors {
namespace {

void check(bool holds) {
  if (!holds) std::abort();
}

// Each row's word and value bytes, or nothing if the file is refused.
using Rows = std::optional<std::vector<std::string>>;

Rows parse(Parser&& parser, std::string_view file, std::size_t step, std::size_t most) {
  Run run;
  std::vector<std::string> rows;
  try {
    for (std::size_t begin = 0, end = 0; end < file.size();) {
      end = std::min(end + step, file.size());
      // A copy of the exact size, so that ASan sees any read beyond the chunk.
      const std::vector<char> chunk(file.begin() + begin, file.begin() + end);
      std::string_view rest(chunk.data(), chunk.size());
      while (const std::size_t used = parser.split(rest, end == file.size(), most, run)) {
        check(used <= rest.size());
        for (std::size_t at = 0; at < parser.records().size(); ++at) {
          const auto chosen = static_cast<std::int64_t>(at);
          std::vector<float> values(parser.dimension());
          RowState state;
          parser.read(&chosen, 1, values.data(), &state, run);
          const auto finite = [](float value) { return std::isfinite(value); };
          check(std::all_of(values.begin(), values.end(), finite) ==
                (state != RowState::not_finite));
          rows.emplace_back(parser.records()[at].word)
              .append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
        }
        rest.remove_prefix(used);
        begin += used;
      }
    }
  } catch (const InputError&) {
    return std::nullopt;
  }
  return rows;
}

void try_records(std::string_view file) {
  // The dimension is the last number of the first line, if that is a header.
  const std::string first(file.substr(0, file.find('\n')));
  const std::size_t stated = std::strtoul(first.c_str() + (first.rfind(' ') + 1), nullptr, 10);
  const bool header = stated >= 1 && stated <= 1000 && first.size() < file.size();
  const std::size_t dimension = header ? stated : 3;
  if (header) file.remove_prefix(first.size() + 1);
  const std::size_t all = file.size(), step = all / 7 + 1;
  check(parse(TextParser(dimension, 0), file, all, all) ==
        parse(TextParser(dimension, 0), file, step, 2));
  check(parse(BinaryParser(dimension), file, all, all) ==
        parse(BinaryParser(dimension), file, step, 2));
}

void try_numbers(std::string_view text) {
  std::vector<float> values(AFFECTCORE_DISPATCH(count_fields)(text.data(), text.size()));
  const char* const bad = AFFECTCORE_DISPATCH(parse_fields)(
      text.data(), text.size(), text.data() + text.size(), values.data());
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t", at)) != text.npos; ++count) {
    const std::string field(text.substr(at, text.find_first_of(" \t", at) - at));
    char* stop;
    const auto expected = static_cast<float>(std::strtod(field.c_str(), &stop));
    const bool number = stop == field.c_str() + field.size();
    if (&text[at] == bad) {
      check(!number || field.find_first_not_of("0123456789+-.eE") != field.npos);
      return;
    }
    const float value = values.at(count);
    check(number &&
          (std::isnan(expected) ? std::isnan(value) : !std::memcmp(&expected, &value, 4)));
    at += field.size();
  }
  check(bad == nullptr && count == values.size());
}

void try_dictionary(std::string_view file) {
  if (file.size() < 3) return;
  std::vector<std::string_view> words;
  try {
    check(split_dictionary(file, 64, words) <= file.size());
    const NgramScheme scheme(file[0] % 8, file[1] % 8, file[2], file.size() % 2);
    std::vector<std::int32_t> rows(scheme.buckets());
    std::iota(rows.begin(), rows.end(), -1);
    const std::vector<float> table(rows.size(), 1.0f);
    std::vector<float> means(words.size(), 1.0f);
    Run run;
    average_ngrams(words, scheme, {table.data(), 1, rows.data()}, true, means.data(), run);
    for (const float mean : means) check(mean == 0 || mean == 1);
  } catch (const InputError&) {
    return;
  }

  const auto fresh = std::make_unique<bool[]>(words.size());
  WordSet().add(words, fresh.get());
  std::set<std::string_view> seen;
  for (std::size_t at = 0; at < words.size(); ++at) {
    check(fresh[at] == seen.insert(words[at]).second);
  }
}

}  // namespace
}  // namespace affectcore::vectors

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view file(reinterpret_cast<const char*>(data), size);
  affectcore::vectors::try_records(file);
  affectcore::vectors::try_numbers(file);
  affectcore::vectors::try_dictionary(file);
  return 0;
}
