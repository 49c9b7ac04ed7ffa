#include <cmath>
#include <cstring>
#include <string>

#include "errors.hpp"
#include "vectors/limits.hpp"
#include "vectors/parser.hpp"

namespace affectcore::vectors {
namespace {

constexpr std::size_t kLongestPhraseTail = 64;

bool is_plausible(std::string_view values) {
  for (std::size_t at = 0; at < values.size(); at += sizeof(float)) {
    float value;
    std::memcpy(&value, &values[at], sizeof value);
    if (value != 0 && !(std::abs(value) > 1e-15f && std::abs(value) < 1e6f)) return false;
  }
  return true;
}

// gensim writes a phrase's spaces unescaped. Gives the bytes of such a phrase that follow its first
// space, or 0: they are there if the values make no sense as they stand, but do after more text.
std::size_t phrase_tail(std::string_view after_space, std::size_t value_bytes) {
  // A few values can make sense by chance, so they need text that is less likely to.
  const bool few_values = value_bytes < 16 * sizeof(float);
  const std::size_t most = std::min(kLongestPhraseTail, after_space.size() - value_bytes);
  for (std::size_t at = 0; at < most; ++at) {
    const auto byte = static_cast<unsigned char>(after_space[at]);
    const bool letter = (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
    if (byte == ' ' && at > 0) {
      if (is_plausible(after_space.substr(0, value_bytes))) return 0;
      if (is_plausible(after_space.substr(at + 1, value_bytes))) return at + 1;
    } else if (byte <= ' ' || (few_values && !letter)) {
      return 0;
    }
  }
  return 0;
}

}  // namespace

std::size_t BinaryParser::split(std::string_view chunk, bool last, std::size_t most, Run&) {
  const std::size_t value_bytes = dimension() * sizeof(float);
  records_.clear();
  std::size_t used = 0;
  while (records_.size() < most) {
    const std::string_view rest = chunk.substr(used);
    // The word four rows on is somewhere in these two cache lines.
    if (const std::size_t ahead = 4 * value_bytes + 16; ahead + 64 < rest.size()) {
      __builtin_prefetch(&rest[ahead]);
      __builtin_prefetch(&rest[ahead + 64]);
    }
    std::size_t space = std::min(rest.find(' '), rest.size());
    if (space > kMaxWordBytes + 1) {
      throw InputError("the word of row " + std::to_string(rows_ + 1) +
                       " is longer than the limit of " + std::to_string(kMaxWordBytes) +
                       " bytes. The file is damaged, or its header is wrong.");
    }
    const std::size_t start = std::min(rest.find_first_not_of("\r\n"), space);
    if (!last && space + 1 + kLongestPhraseTail + value_bytes > rest.size()) break;
    if (start == rest.size()) break;
    if (space + 1 + value_bytes > rest.size()) {
      throw InputError("it is truncated: it ends inside row " + std::to_string(rows_ + 1) +
                       ". Download or copy it again.");
    }
    space += phrase_tail(rest.substr(space + 1), value_bytes);
    records_.push_back(
        {rest.substr(start, space - start), rest.substr(space + 1, value_bytes), ++rows_});
    used += space + 1 + value_bytes;
  }
  return used;
}

void BinaryParser::read_row(const Record& record, float* row) const {
  std::memcpy(row, record.values.data(), record.values.size());
}

}  // namespace affectcore::vectors
