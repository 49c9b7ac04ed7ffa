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

// Each lane of Sums gathers byte products over a segment of kSegment groups of four.
#if defined(__AVX2__) && !defined(__AVX512F__)
// Two products must fit 16 bits, as 2 * 180 * 90 does. Their sums stay in 16 bits too, and may wrap
// on the way: a segment's true sum fits, since `fitting_scale` limits the vectors' lengths there.
using Sums = std::uint16_t __attribute__((vector_size(kVectorBytes)));
constexpr int kRange = 90, kOffset = 90;
constexpr std::size_t kRows = 6, kSegment = 16;

Sums add_products(Sums sums, Ints row, Ints columns) {
  sums += (Sums)_mm256_maddubs_epi16((__m256i)row, (__m256i)columns);
  __asm__("" : "+x"(sums));  // Regrouping these additions would spill registers.
  return sums;
}

Ints widened(Sums sums) { return (Ints)_mm256_madd_epi16((__m256i)sums, _mm256_set1_epi16(1)); }

// A lane meets 32 values. At a length of 178, plus 2.83 for rounding, no dot product passes 32767.
float fitting_scale(const float* unit, std::size_t dim) {
  float most = 0;
  for (std::size_t first = 0; first < dim; first += 4 * kSegment) {
    const std::size_t end = first + 4 * kSegment < dim ? first + 4 * kSegment : dim;
    Floats lanes{};
    std::size_t i = first;
    for (; i + kLanes <= end; i += kLanes) lanes += load(unit + i) * load(unit + i);
    float halves[2] = {lanes[0] + lanes[1] + lanes[4] + lanes[5],
                       lanes[2] + lanes[3] + lanes[6] + lanes[7]};
    for (; i < end; ++i) halves[i / 2 % 2] += unit[i] * unit[i];
    for (const float squares : halves) most = squares > most ? squares : most;
  }
  return __builtin_sqrtf(most) / 178;
}
#else
using Sums = Ints;
constexpr int kRange = 127;
constexpr std::size_t kRows = 12, kSegment = kMaxByteDim / 4;

#if defined(__AVX512F__)
constexpr int kOffset = 128;
Sums add_products(Sums sums, Ints row, Ints columns) {
  return (Ints)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)row, (__m512i)columns);
}
#else
constexpr int kOffset = 0;
Sums add_products(Sums sums, Ints row, Ints columns) {
  return (Ints)vdotq_s32((int32x4_t)sums, (int8x16_t)row, (int8x16_t)columns);
}
#endif

Ints widened(Sums sums) { return sums; }
float fitting_scale(const float*, std::size_t) { return 0; }
#endif

void quantize(const float* unit, std::size_t dim, int offset, std::uint8_t* bytes,
              Rounding& rounding, std::size_t index) {
  // Magnitudes order as their bits do, and the compiler vectorises an integer maximum.
  std::int32_t peak_bits = 0;
  for (std::size_t i = 0; i < dim; ++i) {
    const std::int32_t bits = load<std::int32_t>(unit + i) & 0x7fffffff;
    peak_bits = bits > peak_bits ? bits : peak_bits;
  }
  const float for_peak = load<float>(&peak_bits) / kRange, for_sums = fitting_scale(unit, dim);
  const float scale = for_peak > for_sums ? for_peak : for_sums;
  const float steps = scale > 0 ? 1 / scale : 0;
  // The conversion truncates, so it is given a positive number.
  constexpr float kLift = 256.5f;
  for (std::size_t i = 0; i < dim; ++i) {
    const std::int32_t level = static_cast<std::int32_t>(unit[i] * steps + kLift) - 256;
    bytes[i] = static_cast<std::uint8_t>(level + offset);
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
}

// Adds one segment's products of kRows rows with a panel to `totals`, from the given `starts`.
void add_segment(const std::uint8_t* rows, std::size_t width, const std::uint8_t* panel,
                 std::size_t groups, const Sums (&starts)[2], Ints (&totals)[kRows][2]) {
  Sums left[kRows], right[kRows];
#pragma GCC unroll 12
  for (std::size_t r = 0; r < kRows; ++r) left[r] = starts[0], right[r] = starts[1];
  for (std::size_t group = 0; group < groups; ++group) {
    const Ints low = load<Ints>(panel + 2 * group * kVectorBytes);
    const Ints high = load<Ints>(panel + (2 * group + 1) * kVectorBytes);
#pragma GCC unroll 12
    for (std::size_t r = 0; r < kRows; ++r) {
      const Ints four = Ints{} + load<std::int32_t>(rows + r * width + 4 * group);
      left[r] = add_products(left[r], four, low);
      right[r] = add_products(right[r], four, high);
    }
  }
#pragma GCC unroll 12
  for (std::size_t r = 0; r < kRows; ++r) {
    totals[r][0] += widened(left[r]);
    totals[r][1] += widened(right[r]);
  }
}

void bound(const std::uint8_t* rows, std::size_t count, const Rounding& of_rows,
           const std::uint8_t* panels, std::size_t columns, const Rounding& of_columns,
           std::size_t groups, float* tile) {
  const std::size_t width = 4 * groups, segments = (groups + kSegment - 1) / kSegment;
  const Ints offsets = Ints{} + static_cast<std::int32_t>(kOffset * 0x01010101u);
  for (std::size_t column = 0; column < columns; column += 2 * kLanes) {
    const std::uint8_t* panel = panels + column * width;
    // Each segment starts from minus what the rows' offset will add to it.
    Sums starts[kMaxByteDim / 4 / kSegment][2];
    for (std::size_t segment = 0; segment < segments; ++segment) {
      starts[segment][0] = starts[segment][1] = Sums{};
    }
    for (std::size_t part = 0; part < 2 * groups; ++part) {
      starts[part / 2 / kSegment][part % 2] -=
          add_products(Sums{}, offsets, load<Ints>(panel + part * kVectorBytes));
    }

    for (std::size_t first = 0; first < count; first += kRows) {
      Ints totals[kRows][2];
#pragma GCC unroll 12
      for (auto& pair : totals) pair[0] = pair[1] = Ints{};
      for (std::size_t group = 0; group < groups; group += kSegment) {
        add_segment(rows + first * width + 4 * group, width, panel + 2 * group * kVectorBytes,
                    groups - group < kSegment ? groups - group : kSegment, starts[group / kSegment],
                    totals);
      }
      for (std::size_t half = 0; half < 2; ++half) {
        const std::size_t c = column + half * kLanes;
        const Floats scales = load(of_columns.scale + c), errors = load(of_columns.error + c);
#pragma GCC unroll 12
        for (std::size_t r = 0; r < kRows; ++r) {
          const Floats slack = errors + (1 + errors) * of_rows.error[first + r];
          const Floats products = __builtin_convertvector(totals[r][half], Floats) * scales;
          store(tile + (first + r) * kBlock + c, products * of_rows.scale[first + r] + slack);
        }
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
