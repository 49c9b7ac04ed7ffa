#include "text/arrow.hpp"

#include <cstdint>
#include <cstring>

#include "errors.hpp"

namespace affectcore::text {
namespace {

void check(bool holds) {
  if (!holds) throw InputError("The Arrow array of texts is damaged: it points past its buffers.");
}

std::string_view slice(std::string_view buffer, std::size_t start, std::size_t size) {
  check(start <= buffer.size() && size <= buffer.size() - start);
  return {buffer.data() + start, size};
}

template <class Number>
std::size_t number(std::string_view buffer, std::size_t index) {
  Number value;
  std::memcpy(&value, slice(buffer, index * sizeof value, sizeof value).data(), sizeof value);
  return value;
}

template <class Offset>
std::string_view by_offsets(const std::vector<std::string_view>& buffers, std::size_t row) {
  const std::size_t start = number<Offset>(buffers[1], row);
  return slice(buffers[2], start, number<Offset>(buffers[1], row + 1) - start);
}

// Sixteen bytes: the size, then the text itself if it fits, or else a prefix, a buffer and a start.
std::string_view by_view(const std::vector<std::string_view>& buffers, std::size_t row) {
  const std::string_view view = slice(buffers[1], 16 * row, 16);
  const std::size_t size = number<std::uint32_t>(view, 0);
  if (size <= 12) return view.substr(4, size);
  const std::size_t buffer = 2 + number<std::uint32_t>(view, 2);
  check(buffer < buffers.size());
  return slice(buffers[buffer], number<std::uint32_t>(view, 3), size);
}

}  // namespace

void append_arrow(Texts& texts, ArrowLayout layout, const std::vector<std::string_view>& buffers,
                  std::size_t offset, std::size_t length) {
  check(buffers.size() >= (layout == ArrowLayout::string_view ? 2 : 3));
  const std::string_view valid = buffers[0];
  for (std::size_t row = offset; row < offset + length; ++row) {
    if (!valid.empty() && !(number<std::uint8_t>(valid, row / 8) >> row % 8 & 1)) {
      texts.emplace_back();
    } else if (layout == ArrowLayout::string_view) {
      texts.push_back(by_view(buffers, row));
    } else if (layout == ArrowLayout::string) {
      texts.push_back(by_offsets<std::uint32_t>(buffers, row));
    } else {
      texts.push_back(by_offsets<std::uint64_t>(buffers, row));
    }
  }
}

}  // namespace affectcore::text
