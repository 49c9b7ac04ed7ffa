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
using SignedBytes = signed char __attribute__((vector_size(16)));
using Halves = std::uint64_t __attribute__((vector_size(16)));

constexpr std::size_t kBlock = 64;
constexpr std::size_t kGroup = 512, kGroupRoom = kGroup + kBlock;
constexpr std::uint64_t kTopBit = std::uint64_t{1} << 63;
// A sign, two loads of digits, an exponent and the separator after it.
constexpr std::ptrdiff_t kLookAhead = 1 + 16 + 16 + 4 + 1;

bool ends_field(const char* at, const char* end) { return is_separator(*at) || at == end; }

#if defined(__AVX2__)

unsigned bit_per_byte(Bytes flags) {
  return static_cast<unsigned>(_mm_movemask_epi8(reinterpret_cast<__m128i>(flags)));
}

// Sixteen digits as two numbers of eight, in the low and the high half. The first digit takes the
// place of the second.
std::uint64_t join_digits(Bytes digits) {
  const __m128i tens = _mm_setr_epi8(1, 0, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1);
  const __m128i twos = _mm_maddubs_epi16(reinterpret_cast<__m128i>(digits), tens);
  const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(0x00010064));
  const __m128i eights = _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(0x00012710));
  return reinterpret_cast<Halves>(eights)[0];
}

#else

unsigned bit_per_byte(Bytes flags) {
  const Halves bits = reinterpret_cast<Halves>(flags) & 0x8040201008040201;
  constexpr std::uint64_t kAddBytes = 0x0101010101010101;
  return static_cast<unsigned>((bits[0] * kAddBytes >> 56) | (bits[1] * kAddBytes >> 56 << 8));
}

std::uint64_t join_digits(Bytes digits) {
  const Halves halves = reinterpret_cast<Halves>(digits);
  const std::uint64_t first = (halves[0] & ~std::uint64_t{0xFFFF}) | (halves[0] & 0xFF) << 8;
  return join_eight_digits(first) | join_eight_digits(halves[1]) << 32;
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

// Writes the offset of each set bit, and perhaps more beyond them. Returns how many are set.
std::size_t list_bits(std::uint64_t bits, std::size_t base, std::uint32_t* offsets) {
  const auto count = static_cast<std::size_t>(__builtin_popcountll(bits));
  // Eight at a time, so that the number of rounds is predictable.
  for (std::size_t done = 0; done < count; done += 8) {
    for (std::size_t at = 0; at < 8; ++at, bits &= bits - 1) {
      offsets[done + at] = static_cast<std::uint32_t>(base) + __builtin_ctzll(bits | kTopBit);
    }
  }
  return count;
}

unsigned non_digits(const char* text) {
  const SignedBytes letters = load<SignedBytes>(text);
  return ~bit_per_byte(reinterpret_cast<Bytes>((letters > '/') & (letters < ':')));
}

// Joins a digit, a point and up to 14 decimals, with the sign in the top bit. Returns what follows
// them, or null if the field begins otherwise.
inline const char* read_leading_digits(const char* field, std::uint64_t* joined) {
  alignas(32) static const std::int64_t kOnesThenZeros[] = {-1, -1, 0, 0};
  const std::uint64_t negative = *field == '-';
  field += negative;
  const int length = __builtin_ctz(non_digits(field) & ~2u);
  if (length == 0 || field[1] != '.') return nullptr;
  const Bytes inside = load<Bytes>(reinterpret_cast<const char*>(kOnesThenZeros) + 16 - length);
  *joined = join_digits(load<Bytes>(field) & inside & 15) | negative << 63;
  return field + length;
}

double digits_of(std::uint64_t joined) {
  return static_cast<std::int32_t>(joined) * 1e8 +
         (static_cast<std::int32_t>(joined >> 32) & 0x7FFFFFFF);
}

float with_sign(float size, std::uint64_t joined) {
  return __builtin_copysignf(size, static_cast<float>(static_cast<std::int32_t>(joined >> 32)));
}

// Fifteen digits and 1e14 are both exact in a double, so one division rounds correctly.
void scale_short(const std::uint64_t* joined, std::size_t count, float* values) {
  for (std::size_t at = 0; at < count; ++at) {
    values[at] = with_sign(static_cast<float>(digits_of(joined[at]) / 1e14), joined[at]);
  }
}

// For more decimals or an exponent, as in -1.671300083398818970e-02. The leading digits settle the
// float if it is the same for a little less and a little more than them.
bool read_long(const char* rest, const char* end, std::uint64_t joined, float* value) {
  static const double kScales[] = {1e-14, 1e-15, 1e-16, 1e-17, 1e-18,
                                   1e-19, 1e-20, 1e-21, 1e-22, 1e-23};
  rest += __builtin_ctz(non_digits(rest));
  unsigned shift = 0;
  if (rest < end && rest[0] == 'e') {
    shift = static_cast<unsigned>(rest[3] - '0');
    if (shift > 9 || rest[2] != '0' || rest[1] != (shift ? '-' : '+')) return false;
    rest += 4;
  }
  if (!ends_field(rest, end)) return false;
  const auto less = static_cast<float>((digits_of(joined) - 1) * kScales[shift]);
  const auto more = static_cast<float>((digits_of(joined) + 2) * kScales[shift]);
  *value = with_sign(more, joined);
  return less == more;
}

// Nearly every value is spelled like -0.123456. Each step is a loop of its own, as short chains of
// instructions overlap better than one long one.
const char* parse_group(const char* text, const char* end, const char* readable_end,
                        const std::uint32_t* offsets, std::size_t count, float* values) {
  std::uint64_t joined[kGroupRoom];
  struct {
    std::size_t at;
    const char* rest;
  } others[kGroupRoom];
  std::size_t other_count = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const char* const field = text + offsets[at];
    std::uint64_t digits = 0;
    const char* const rest =
        readable_end - field >= kLookAhead ? read_leading_digits(field, &digits) : nullptr;
    joined[at] = digits;
    if (__builtin_expect(!rest || !ends_field(rest, end), 0)) others[other_count++] = {at, rest};
  }
  scale_short(joined, count, values);
  for (std::size_t other = 0; other < other_count; ++other) {
    const auto [at, rest] = others[other];
    if (rest && read_long(rest, end, joined[at], values + at)) continue;
    if (!parse_decimal(text + offsets[at], end, values + at)) return text + offsets[at];
  }
  return nullptr;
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

const char* parse_fields(const char* text, std::size_t size, const char* readable_end,
                         float* values) {
  FieldStarts starts;
  std::uint32_t offsets[kGroupRoom];
  for (std::size_t at = 0; at < size;) {
    std::size_t count = 0;
    for (; at < size && count < kGroup; at += kBlock) {
      count += list_bits(starts.next(text + at, size - at), at, offsets + count);
    }
    const char* const bad = parse_group(text, text + size, readable_end, offsets, count, values);
    if (bad != nullptr) return bad;
    values += count;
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
