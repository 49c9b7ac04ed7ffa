#include "cosine/exponential.hpp"

#include "simd/lanes.hpp"

namespace affectcore::cosine::AFFECTCORE_ISA {
namespace {

using namespace simd::AFFECTCORE_ISA;
using Bits = std::uint32_t __attribute__((vector_size(kVectorBytes)));

// Rows that are handled together, so that their kernel values stay in the first-level cache.
constexpr std::size_t kRows = 4;

Floats widened(const std::int16_t* values) {
#if defined(__AVX512F__)
  const auto wide = (Ints)_mm512_maskz_cvtepi16_epi32(0xffff, load<__m256i>(values));
#elif defined(__AVX2__)
  const auto wide = (Ints)_mm256_cvtepi16_epi32(load<__m128i>(values));
#else
  using Shorts = std::int16_t __attribute__((vector_size(kVectorBytes / 2)));
  const Ints wide = __builtin_convertvector(load<Shorts>(values), Ints);
#endif
  return __builtin_convertvector(wide, Floats);
}

// 2^x to a relative 4e-6, for x up to a little over 0. The floor keeps sums from going subnormal.
Floats power_of_two(Floats x) {
  constexpr float kRounder = 12582912;  // Adding it leaves the nearest integer in the low bits.
  x = larger(x, splat(-64));
  const Floats shifted = x + kRounder;
  const Floats r = x - (shifted - kRounder);
  const Floats fraction =
      0.99999926f + r * (0.69312181f + r * (0.24024745f + r * (0.05591786f + r * 0.00957010f)));
  return (Floats)((Bits)fraction + ((Bits)shifted << 23));
}

void fill_kernel(const Exponents& tile, std::size_t first, const Side& rows, const Side& columns,
                 std::size_t coordinates, float (&kernel)[kRows][kBlock]) {
  for (std::size_t c = 0; c < kBlock; c += kLanes) {
    const std::size_t start = first * kBlock + c;
    Floats x[kRows];
    for (std::size_t r = 0; r < kRows; ++r) x[r] = load(columns.bias + c) + rows.bias[first + r];
    if (tile.floats) {
      for (std::size_t r = 0; r < kRows; ++r) {
        x[r] += load(tile.floats + start + r * kBlock) * tile.factor;
      }
    }
    for (std::size_t view = 0; view < tile.stored_count; ++view) {
      for (std::size_t r = 0; r < kRows; ++r) {
        x[r] += widened(tile.stored[view] + start + r * kBlock) * tile.scales[view];
      }
    }
    for (std::size_t k = 0; k < coordinates * kBlock; k += kBlock) {
      const Floats theirs = load(columns.coordinates + k + c);
      for (std::size_t r = 0; r < kRows; ++r) x[r] += theirs * rows.coordinates[k + first + r];
    }
    for (std::size_t r = 0; r < kRows; ++r) store(kernel[r] + c, x[r]);
  }
  // In a loop of its own, many of these long chains are in flight at once.
  for (auto& row : kernel) {
#pragma GCC unroll 4
    for (std::size_t c = 0; c < kBlock; c += kLanes) store(row + c, power_of_two(load(row + c)));
  }
}

template <bool kBothWays>
void add_sums(const float (&kernel)[kRows][kBlock], std::size_t first, const Side& rows,
              const Side& columns, std::size_t outputs) {
  for (std::size_t k = 0; k < outputs * kBlock; k += kBlock) {
    const float* weights = columns.weights + k;
    float* column_sums = kBothWays ? columns.sums + k : nullptr;
    Floats sums[kRows] = {}, row_weights[kRows] = {};
    if (kBothWays) {
      for (std::size_t r = 0; r < kRows; ++r) row_weights[r] = splat(rows.weights[k + first + r]);
    }
    for (std::size_t c = 0; c < kBlock; c += kLanes) {
      const Floats weight = load(weights + c);
      Floats back = kBothWays ? load(column_sums + c) : Floats{};
      for (std::size_t r = 0; r < kRows; ++r) {
        const Floats value = load(kernel[r] + c);
        sums[r] += value * weight;
        back += value * row_weights[r];
      }
      if (kBothWays) store(column_sums + c, back);
    }
    for (std::size_t r = 0; r < kRows; ++r) rows.sums[k + first + r] += sum(sums[r]);
  }
}

void accumulate(const Exponents& tile, std::size_t rows, const Side& of_rows,
                const Side& of_columns, std::size_t coordinates, std::size_t outputs,
                bool diagonal) {
  alignas(64) float kernel[kRows][kBlock];
  for (std::size_t first = 0; first < rows; first += kRows) {
    fill_kernel(tile, first, of_rows, of_columns, coordinates, kernel);
    for (std::size_t r = 0; diagonal && r < kRows; ++r) kernel[r][first + r] = 0;
    if (of_columns.sums) {
      add_sums<true>(kernel, first, of_rows, of_columns, outputs);
    } else {
      add_sums<false>(kernel, first, of_rows, of_columns, outputs);
    }
  }
}

void narrow(const float* cosines, std::int16_t* stored) {
  // The conversion truncates, so it is given a positive number.
  constexpr std::int32_t kLift = 1 << 16, kMost = static_cast<std::int32_t>(kCosineSteps);
  for (std::size_t i = 0; i < kBlock * kBlock; ++i) {
    const auto level =
        static_cast<std::int32_t>(cosines[i] * kCosineSteps + (kLift + 0.5f)) - kLift;
    stored[i] = static_cast<std::int16_t>(level > kMost ? kMost : level < -kMost ? -kMost : level);
  }
}

}  // namespace

const ExponentialKernels& exponential_kernels() {
  static constexpr ExponentialKernels kernels{accumulate, narrow};
  return kernels;
}

}  // namespace affectcore::cosine::AFFECTCORE_ISA
