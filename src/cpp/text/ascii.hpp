// Plain ASCII in sixteen-byte vectors, which SSE2 and NEON give every processor and which hold a
// whole word.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace affectcore::text::ascii {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
using Bytes = unsigned char __attribute__((vector_size(16)));
using Halves = std::uint64_t __attribute__((vector_size(16)));

inline Bytes load(const char* from) {
  Bytes bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

inline bool holds_either(std::string_view text, unsigned char one, unsigned char other) {
  if (text.size() < sizeof(Bytes)) {
    return std::any_of(text.begin(), text.end(),
                       [&](unsigned char byte) { return byte == one || byte == other; });
  }
  const auto either = [&](Bytes bytes) { return (bytes == one) | (bytes == other); };
  const std::size_t last = text.size() - sizeof(Bytes);
  auto found = either(load(text.data() + last));
  for (std::size_t at = 0; at < last; at += sizeof(Bytes)) found |= either(load(text.data() + at));
  return (Halves(found)[0] | Halves(found)[1]) != 0;
}

// Up to 16 letters, digits and apostrophes in lower case, padded with zeros.
inline Halves fold(const char* from, std::size_t size) {
  static constexpr char keep[32] =
      "\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f";
  return Halves((load(from) | 0x20) & load(keep + 16 - size));  // The others have that bit already.
}

}  // namespace affectcore::text::ascii
