#include "text/blocks.hpp"

#if defined(__SSE2__)
#include <immintrin.h>
#endif

namespace affectcore::text::AFFECTCORE_ISA {
namespace {

#if defined(__AVX512BW__)

using Bytes = unsigned char __attribute__((vector_size(64)));

std::uint64_t equal(Bytes a, Bytes b) { return _mm512_cmpeq_epi8_mask(__m512i(a), __m512i(b)); }

#elif defined(__AVX2__)

using Bytes = unsigned char __attribute__((vector_size(32)));

std::uint64_t equal(Bytes a, Bytes b) {
  return static_cast<unsigned>(_mm256_movemask_epi8(__m256i(a == b)));
}

#else

using Bytes = unsigned char __attribute__((vector_size(16)));

std::uint64_t equal(Bytes a, Bytes b) {
#if defined(__SSE2__)
  return static_cast<unsigned>(_mm_movemask_epi8(__m128i(a == b)));
#else
  using Halves = std::uint64_t __attribute__((vector_size(16)));
  const Halves gathered = (Halves(a == b) & 0x8040201008040201) * 0x0101010101010101 >> 56;
  return gathered[0] | gathered[1] << 8;
#endif
}

#endif

Bytes load(const char* from) {
  Bytes bytes;
  __builtin_memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

}  // namespace

Block classify(const char* from) {
  Block block{};
#pragma GCC unroll 4
  for (std::size_t at = 0; at < Block::kBytes; at += sizeof(Bytes)) {
    const Bytes bytes = load(from + at), lower = bytes | 0x20, none{};
    const auto where = [&](auto holds) { return equal(Bytes(holds), ~none) << at; };
    block.alphanumerics |= where((Bytes(lower - 'a') < 26) | (Bytes(bytes - '0') < 10));
    block.stops |= where((bytes == '.') | (bytes == ',') | (bytes == '!') | (bytes == '?'));
    block.spaces |= equal(bytes, none + ' ') << at;
    block.apostrophes |= equal(bytes, none + '\'') << at;
    block.capital_is |= equal(bytes, none + 'I') << at;
    block.doubles |= equal(lower, load(from + at + 1) | 0x20) << at;
  }
  return block;
}

}  // namespace affectcore::text::AFFECTCORE_ISA
