// Fields are found 64 bytes at a time, so that no number waits for the end of the one before it.
#include "vectors/fields.hpp"

#include "simd/lanes.hpp"
#include "vectors/decimal.hpp"

#if defined(__AVX2__)
#include <immintrin.h>
#endif

namespace affectcore::vectors::AFFECTCORE_ISA {
namespace {

using simd::AFFECTCORE_ISA::load;
using Bytes = unsigned char __attribute__((vector_size(16)));
using Halves = std::uint64_t __attribute__((vector_size(16)));

constexpr std::size_t kBlock = 64;
// Sign, digit, point, 14 decimals, and the separator after them.
constexpr std::ptrdiff_t kShortField = 18;

bool is_separator(char c) { return c == ' ' || c == '\t'; }

#if defined(__AVX2__)

unsigned bit_per_byte(Bytes flags) {
  return static_cast<unsigned>(_mm_movemask_epi8(reinterpret_cast<__m128i>(flags)));
}

// Sixteen digits as a number, where the first takes the place of the second.
std::int64_t join_digits(Bytes digits) {
  const __m128i tens = _mm_setr_epi8(1, 0, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1);
  const __m128i twos = _mm_maddubs_epi16(reinterpret_cast<__m128i>(digits), tens);
  const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(0x00010064));
  const __m128i eights = _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(0x00012710));
  const std::int64_t both = _mm_cvtsi128_si64(eights);
  return (both & 0xFFFFFFFF) * 100'000'000 + (both >> 32);
}

#else

unsigned bit_per_byte(Bytes flags) {
  const Halves bits = reinterpret_cast<Halves>(flags) & 0x8040201008040201;
  constexpr std::uint64_t kAddBytes = 0x0101010101010101;
  return static_cast<unsigned>((bits[0] * kAddBytes >> 56) | (bits[1] * kAddBytes >> 56 << 8));
}

std::int64_t join_eight(std::uint64_t digits) {
  const std::uint64_t twos = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  const std::uint64_t fours = (twos * 100 + (twos >> 16)) & 0x0000FFFF0000FFFF;
  return static_cast<std::int64_t>((fours * 10'000 + (fours >> 32)) & 0xFFFFFFFF);
}

std::int64_t join_digits(Bytes digits) {
  const Halves halves = reinterpret_cast<Halves>(digits);
  const std::uint64_t first = (halves[0] & ~std::uint64_t{0xFFFF}) | (halves[0] & 0xFF) << 8;
  return join_eight(first) * 100'000'000 + join_eight(halves[1]);
}

#endif

std::uint64_t separators(const char* block) {
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < kBlock; at += sizeof(Bytes)) {
    const Bytes bytes = load<Bytes>(block + at);
    const Bytes flags = reinterpret_cast<Bytes>((bytes == ' ') | (bytes == '\t'));
    bits |= std::uint64_t{bit_per_byte(flags)} << at;
  }
  return bits;
}

// Gives, for one block after another, a bit for each byte that begins a field.
class FieldStarts {
 public:
  std::uint64_t next(const char* block, std::size_t left) {
    char padded[kBlock];
    if (left < kBlock) {
      __builtin_memset(padded, ' ', kBlock);
      __builtin_memcpy(padded, block, left);
      block = padded;
    }
    const std::uint64_t gaps = separators(block);
    const std::uint64_t starts = ~gaps & (gaps << 1 | after_gap_);
    after_gap_ = gaps >> 63;
    return starts;
  }

 private:
  std::uint64_t after_gap_ = 1;
};

// Nearly every value is spelled like -0.123456. Its 15 digits and 1e14 are both exact in a double,
// so one division rounds correctly.
bool parse_short(const char* field, float* value) {
  const bool negative = *field == '-';
  field += negative;
  const Bytes digits = load<Bytes>(field) - '0';
  const unsigned others = bit_per_byte(reinterpret_cast<Bytes>(digits > 9));
  const int length = __builtin_ctz((others & ~2u) | 0x10000);
  if (length == 0 || field[1] != '.' || !is_separator(field[length])) return false;
  const Bytes places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const Bytes inside = reinterpret_cast<Bytes>(places < static_cast<unsigned char>(length));
  const auto size = static_cast<float>(static_cast<double>(join_digits(digits & inside)) / 1e14);
  const std::uint32_t bits = load<std::uint32_t>(&size) | std::uint32_t{negative} << 31;
  __builtin_memcpy(value, &bits, sizeof bits);
  return true;
}

}  // namespace

std::size_t count_fields(const char* text, std::size_t size) {
  FieldStarts starts;
  std::size_t count = 0;
  for (std::size_t at = 0; at < size; at += kBlock) {
    count += static_cast<std::size_t>(__builtin_popcountll(starts.next(text + at, size - at)));
  }
  return count;
}

const char* parse_fields(const char* text, std::size_t size, float* values) {
  const char* const end = text + size;
  FieldStarts starts;
  for (std::size_t at = 0; at < size; at += kBlock) {
    for (std::uint64_t bits = starts.next(text + at, size - at); bits; bits &= bits - 1, ++values) {
      const char* const field = text + at + __builtin_ctzll(bits);
      if (__builtin_expect(end - field >= kShortField && parse_short(field, values), 1)) continue;
      const char* stop = field;
      while (stop < end && !is_separator(*stop)) ++stop;
      if (!parse_decimal(field, stop, values)) return field;
    }
  }
  return nullptr;
}

std::int32_t largest_magnitude(const void* values, std::size_t count) {
  std::int32_t largest = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const auto bits = load<std::int32_t>(static_cast<const char*>(values) + 4 * at) & 0x7FFFFFFF;
    largest = bits > largest ? bits : largest;
  }
  return largest;
}

}  // namespace affectcore::vectors::AFFECTCORE_ISA
