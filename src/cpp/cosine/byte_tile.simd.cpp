// Upper bounds on cosines from bytes, two to four times as fast as the floats themselves.
//
// Write unit vectors as x = x' + e and y = y' + f, where x' and y' are the scaled bytes. Then
// x.y - x'.y' = e.y + x'.f, which by Cauchy-Schwarz is at most |e| + (1 + |e|) |f|.
#include "cosine/tile.hpp"
#include "simd/lanes.hpp"

namespace affectcore::cosine::AFFECTCORE_ISA {

#if defined(__AVX2__) || defined(__ARM_FEATURE_DOTPROD)
namespace {

using namespace simd::AFFECTCORE_ISA;

// add_products adds four byte products to each lane.
#if defined(__AVX512F__)
constexpr int kRange = 127, kOffset = 128;
constexpr std::size_t kRows = 12;
Ints add_products(Ints sums, Ints row, Ints columns) {
  return (Ints)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)row, (__m512i)columns);
}
#elif defined(__AVX2__)
// Two products share 16 bits on the way, and 2 * 180 * 90 just fits.
constexpr int kRange = 90, kOffset = 90;
constexpr std::size_t kRows = 4;
Ints add_products(Ints sums, Ints row, Ints columns) {
  const __m256i pairs = _mm256_maddubs_epi16((__m256i)row, (__m256i)columns);
  return sums + (Ints)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}
#else
constexpr int kRange = 127, kOffset = 0;
constexpr std::size_t kRows = 12;
Ints add_products(Ints sums, Ints row, Ints columns) {
  return (Ints)vdotq_s32((int32x4_t)sums, (int8x16_t)row, (int8x16_t)columns);
}
#endif

void quantize(const float* unit, std::size_t dim, int offset, std::uint8_t* bytes,
              Rounding& rounding, std::size_t index) {
  // Magnitudes order as their bits do, and the compiler vectorises an integer maximum.
  std::int32_t peak_bits = 0;
  for (std::size_t i = 0; i < dim; ++i) {
    const std::int32_t bits = load<std::int32_t>(unit + i) & 0x7fffffff;
    peak_bits = bits > peak_bits ? bits : peak_bits;
  }
  const float scale = load<float>(&peak_bits) / kRange;
  const float steps = scale > 0 ? 1 / scale : 0;
  // The conversion truncates, so it is given a positive number.
  constexpr float kLift = 256.5f;
  std::int32_t total = 0;
  for (std::size_t i = 0; i < dim; ++i) {
    const std::int32_t level = static_cast<std::int32_t>(unit[i] * steps + kLift) - 256;
    bytes[i] = static_cast<std::uint8_t>(level + offset);
    total += level;
  }
  Floats squares{};
  const auto add_error = [&](Floats values) {
    const Ints levels = __builtin_convertvector(values * steps + kLift, Ints) - 256;
    const Floats error = values - __builtin_convertvector(levels, Floats) * scale;
    squares += error * error;
  };
  for (std::size_t i = 0; i + kLanes <= dim; i += kLanes) add_error(load(unit + i));
  if (dim % kLanes) add_error(load_tail(unit, dim));
  rounding.scale[index] = scale;
  rounding.error[index] = __builtin_sqrtf(sum(squares));
  rounding.total[index] = total;
}

void bound(const std::uint8_t* rows, std::size_t count, const Rounding& of_rows,
           const std::uint8_t* panels, std::size_t columns, const Rounding& of_columns,
           std::size_t groups, float* tile) {
  const std::size_t width = 4 * groups;
  for (std::size_t column = 0; column < columns; column += 2 * kLanes) {
    const std::uint8_t* panel = panels + column * width;
    for (std::size_t first = 0; first < count; first += kRows) {
      const std::uint8_t* row = rows + first * width;
      Ints left[kRows] = {}, right[kRows] = {};
#pragma GCC unroll 2
      for (std::size_t group = 0; group < groups; ++group) {
        const Ints low = load<Ints>(panel + 2 * group * kVectorBytes);
        const Ints high = load<Ints>(panel + (2 * group + 1) * kVectorBytes);
#pragma GCC unroll 12
        for (std::size_t r = 0; r < kRows; ++r) {
          const Ints four = Ints{} + load<std::int32_t>(row + r * width + 4 * group);
          left[r] = add_products(left[r], four, low);
          right[r] = add_products(right[r], four, high);
        }
      }
      const auto finish = [&](Ints products, std::size_t r, std::size_t c) {
        const Ints exact = products - load<Ints>(of_columns.total + c) * kOffset;
        const Floats slack = of_rows.error[r] + (1 + of_rows.error[r]) * load(of_columns.error + c);
        const Floats scale = load(of_columns.scale + c) * of_rows.scale[r];
        store(tile + r * kBlock + c, __builtin_convertvector(exact, Floats) * scale + slack);
      };
#pragma GCC unroll 12
      for (std::size_t r = 0; r < kRows; ++r) {
        finish(left[r], first + r, column);
        finish(right[r], first + r, column + kLanes);
      }
    }
  }
}

}  // namespace

const ByteKernels* byte_kernels() {
  static constexpr ByteKernels kernels{kOffset, quantize, bound};
  return &kernels;
}
#else
const ByteKernels* byte_kernels() { return nullptr; }
#endif

}  // namespace affectcore::cosine::AFFECTCORE_ISA
