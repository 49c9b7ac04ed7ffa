#include "tables/digits.hpp"

namespace affectcore::tables::AFFECTCORE_ISA {
namespace {

// It has no branch, so that the compiler vectorises it.
template <class T>
void find_digits(const T* __restrict values, std::size_t count, Digits& __restrict digits) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  for (std::size_t i = 0; i < count; ++i) {
    // Adding this leaves the nearest whole number in the low bits.
    const double shifted = static_cast<double>(values[i]) * kStepsPerUnit + 0x1.8p52;
    std::uint64_t bits;
    __builtin_memcpy(&bits, &shifted, sizeof bits);
    const auto low = static_cast<std::uint32_t>(bits), negative = 0 - (low >> 31);
    const std::uint32_t size = (low ^ negative) - negative;
    const std::uint32_t known =
        0 - std::uint32_t((values[i] == values[i]) & (size <= kLimit * kStepsPerUnit));
    const std::uint32_t steps = size & known, rest = steps % kStepsPerUnit;
    const std::uint32_t pairs = rest / 100 | rest % 100 << 16;
    const std::uint32_t tens = (pairs * 103 >> 10) & 0x000f000f;
    const std::uint32_t four = tens | (pairs - 10 * tens) << 8;
    digits.whole[i] = steps / kStepsPerUnit + (kNegative & negative & known) + (kMissing & ~known);
    digits.decimals[i] = four + 0x30303030;
    digits.shown[i] = 2 * (four > 0) + (four > 0xff) + (four > 0xffff) + (four > 0xffffff);
  }
}

}  // namespace

void float_digits(const float* values, std::size_t count, Digits& digits) {
  find_digits(values, count, digits);
}

void double_digits(const double* values, std::size_t count, Digits& digits) {
  find_digits(values, count, digits);
}

}  // namespace affectcore::tables::AFFECTCORE_ISA
