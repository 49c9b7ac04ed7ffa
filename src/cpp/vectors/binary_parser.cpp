#include <cstring>
#include <string>

#include "errors.hpp"
#include "vectors/limits.hpp"
#include "vectors/parser.hpp"

namespace affectcore::vectors {

std::size_t BinaryParser::split(std::string_view chunk, bool last, std::size_t most, Run&) {
  const std::size_t value_bytes = dimension() * sizeof(float);
  records_.clear();
  std::size_t used = 0;
  while (records_.size() < most) {
    const std::string_view rest = chunk.substr(used);
    const std::size_t space = std::min(rest.find(' '), rest.size());
    if (space > kMaxWordBytes + 1) {
      throw InputError("the word of row " + std::to_string(rows_ + 1) +
                       " is longer than the limit of " + std::to_string(kMaxWordBytes) +
                       " bytes. The file is damaged, or its header is wrong.");
    }
    const std::size_t start = std::min(rest.find_first_not_of("\r\n"), space);
    if (space + 1 + value_bytes > rest.size()) {
      if (!last || start == rest.size()) break;
      throw InputError("it is truncated: it ends inside row " + std::to_string(rows_ + 1) +
                       ". Download or copy it again.");
    }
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
