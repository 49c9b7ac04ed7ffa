// Plain ASCII, a block at a time. Sixteen-byte vectors, which SSE2 and NEON give every processor,
// hold a whole word, and classifying a block is a small share of the work, so there is no dispatch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace affectcore::text::ascii {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
using Bytes = unsigned char __attribute__((vector_size(16)));
using Halves = std::uint64_t __attribute__((vector_size(16)));

constexpr std::size_t kBlock = 64;

inline Bytes load(const char* from) {
  Bytes bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

// A bit for each byte of a comparison.
template <class Comparison>
std::uint64_t bits(Comparison holds) {
#if defined(__SSE2__)
  return static_cast<unsigned>(_mm_movemask_epi8(__m128i(holds)));
#else
  const Halves gathered = (Halves(holds) & 0x8040201008040201) * 0x0101010101010101 >> 56;
  return gathered[0] | gathered[1] << 8;
#endif
}

struct Block {
  std::uint64_t alphanumerics = 0, spaces = 0, stops = 0;
};

inline Block classify(const char* from) {
  Block block;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < kBlock; at += sizeof(Bytes)) {
    const Bytes bytes = load(from + at);
    block.alphanumerics |= bits((Bytes((bytes | 0x20) - 'a') < 26) | (Bytes(bytes - '0') < 10))
                           << at;
    block.spaces |= bits((bytes == ' ') | (bytes == '\n')) << at;
    block.stops |= bits((bytes == '.') | (bytes == ',') | (bytes == '!') | (bytes == '?')) << at;
  }
  return block;
}

// Up to 16 letters and digits in lower case, padded with zeros.
inline Halves fold(const char* from, std::size_t size) {
  static constexpr char keep[32] =
      "\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f";
  return Halves((load(from) | 0x20) & load(keep + 16 - size));  // Digits have that bit already.
}

}  // namespace affectcore::text::ascii
