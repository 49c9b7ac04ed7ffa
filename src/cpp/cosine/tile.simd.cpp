#include "cosine/tile.hpp"

#include "simd/lanes.hpp"

namespace affectcore::cosine::AFFECTCORE_ISA {
namespace {

using namespace simd::AFFECTCORE_ISA;

constexpr std::size_t kPanel = 2 * kLanes;
// Two sums per row, two columns and a broadcast fill the registers; SSE2 also needs a product.
constexpr std::size_t kRows = kRegisters == 32 ? 12 : kLanes == 8 ? 6 : 4;

// Outside this range, float squares have overflowed or lost precision.
bool is_ordinary(double squares) { return squares > 1e-25 && squares < 1e35; }

double careful_dot(const float* a, const float* b, std::size_t dim) {
  double total = 0;
  for (std::size_t i = 0; i < dim; ++i) total += static_cast<double>(a[i]) * b[i];
  return total;
}

double normalize(const float* vector, std::size_t dim, float* unit) {
  const double squares = dot(vector, vector, dim);
  if (is_ordinary(squares)) {
    const double length = __builtin_sqrt(squares);
    const auto scale = static_cast<float>(1 / length);
    for (std::size_t i = 0; i < dim; ++i) unit[i] = vector[i] * scale;
    return length;
  }
  const double length = __builtin_sqrt(careful_dot(vector, vector, dim));
  if (!__builtin_isfinite(length)) return __builtin_nan("");
  for (std::size_t i = 0; i < dim; ++i) {
    unit[i] = length > 0 ? static_cast<float>(vector[i] / length) : 0;
  }
  return length;
}

float cosine(const float* a, const float* b, std::size_t dim, double lengths_product) {
  const double product = is_ordinary(lengths_product) ? dot(a, b, dim) : careful_dot(a, b, dim);
  const auto result = static_cast<float>(product / lengths_product);
  return result > 1 ? 1 : result < -1 ? -1 : result;
}

void scan(const float* unit, Rows rows, float* bounds) {
  constexpr std::size_t kAtOnce = 4;
  const std::size_t dim = rows.dim;
  const Floats unit_tail = dim % kLanes ? load_tail(unit, dim) : Floats{};
  for (std::size_t first = 0; first < rows.count; first += kAtOnce) {
    const float* row[kAtOnce];
    Floats dots[kAtOnce] = {}, squares[kAtOnce] = {};
#pragma GCC unroll 4
    for (std::size_t r = 0; r < kAtOnce; ++r) {
      row[r] = rows.data + (first + r < rows.count ? first + r : first) * dim;
    }
    const auto add = [&](std::size_t r, Floats query, Floats values) {
      dots[r] += query * values;
      squares[r] += values * values;
    };
    for (std::size_t i = 0; i + kLanes <= dim; i += kLanes) {
      // Several short streams at once defeat the hardware's prefetcher.
      for (std::size_t line = 0; line < kAtOnce * kLanes; line += 16) {
        __builtin_prefetch(row[0] + 2 * kAtOnce * dim + kAtOnce * i + line);
      }
#pragma GCC unroll 4
      for (std::size_t r = 0; r < kAtOnce; ++r) add(r, load(unit + i), load(row[r] + i));
    }
    if (dim % kLanes) {
#pragma GCC unroll 4
      for (std::size_t r = 0; r < kAtOnce; ++r) add(r, unit_tail, load_tail(row[r], dim));
    }
#pragma GCC unroll 4
    for (std::size_t r = 0; r < kAtOnce; ++r) {
      const float length = sum(squares[r]);
      bounds[first + r] =
          is_ordinary(length) ? sum(dots[r]) / __builtin_sqrtf(length) : __builtin_inff();
    }
  }
}

void multiply(Rows rows, const float* panels, std::size_t columns, float* tile) {
  const std::size_t dim = rows.dim;
  for (std::size_t column = 0; column < columns; column += kPanel) {
    const float* panel = panels + column * dim;
    for (std::size_t first = 0; first < rows.count; first += kRows) {
      const float* row = rows.data + first * dim;
      Floats left[kRows] = {}, right[kRows] = {};
#pragma GCC unroll 4
      for (std::size_t i = 0; i < dim; ++i) {
        const Floats low = load(panel + i * kPanel), high = load(panel + i * kPanel + kLanes);
#pragma GCC unroll 12
        for (std::size_t r = 0; r < kRows; ++r) {
          const Floats value = splat(row[r * dim + i]);
          left[r] += value * low;
          right[r] += value * high;
        }
      }
#pragma GCC unroll 12
      for (std::size_t r = 0; r < kRows; ++r) {
        store(tile + (first + r) * kBlock + column, left[r]);
        store(tile + (first + r) * kBlock + column + kLanes, right[r]);
      }
    }
  }
}

std::size_t reaching(const float* tile, std::size_t rows, std::size_t columns, const float* floors,
                     bool by_column, std::uint16_t* places) {
  std::size_t found = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t first = 0; first < columns; first += 64) {
      const std::size_t start = row * kBlock + first;
      std::uint64_t hits = 0;
#pragma GCC unroll 16
      for (std::size_t c = 0; c < 64; c += kLanes) {
        const Floats floor = by_column ? load(floors + first + c) : splat(floors[row]);
        hits |= at_least(load(tile + start + c), floor) << c;
      }
      if (columns - first < 64) hits &= (std::uint64_t{1} << (columns - first)) - 1;
      for (; hits; hits &= hits - 1) {
        places[found++] = static_cast<std::uint16_t>(start + __builtin_ctzll(hits));
      }
    }
  }
  return found;
}

std::size_t leading(const float* row, std::size_t tiles, std::size_t wanted,
                    std::uint16_t* columns) {
  // Only the highest value at each position within a tile competes.
  constexpr std::size_t kVectors = kBlock / kLanes;
  Floats highest[kVectors];
  std::int32_t starts[kBlock];
  for (std::size_t v = 0; v < kVectors; ++v) {
    Floats top = load(row + v * kLanes);
    Ints start{};
    for (std::size_t tile = 1; tile < tiles; ++tile) {
      const Floats values = load(row + tile * kTile + v * kLanes);
      start = values > top ? Ints{} + static_cast<std::int32_t>(tile * kBlock) : start;
      top = larger(top, values);
    }
    highest[v] = top;
    store(starts + v * kLanes, start);
  }
  float low = -1, high = 1.25f;
  for (int halvings = 0; halvings < 16; ++halvings) {
    const float middle = (low + high) / 2;
    Ints above{};
    for (const Floats top : highest) above -= top >= splat(middle);
    const auto count = static_cast<std::size_t>(sum(__builtin_convertvector(above, Floats)));
    (count < wanted ? high : low) = middle;
    if (count - wanted <= (wanted + 3) / 4) break;
  }
  std::size_t found = 0;
  for (std::size_t first = 0; first < kBlock; first += 64) {
    std::uint64_t hits = 0;
    for (std::size_t c = 0; c < 64; c += kLanes) {
      hits |= at_least(highest[(first + c) / kLanes], splat(low)) << c;
    }
    for (; hits; hits &= hits - 1) {
      const std::size_t position = first + __builtin_ctzll(hits);
      columns[found++] = static_cast<std::uint16_t>(starts[position] + position);
    }
  }
  return found;
}

}  // namespace

const FloatKernels& float_kernels() {
  static constexpr FloatKernels kernels{kPanel,   normalize, cosine, scan,
                                        multiply, reaching,  leading};
  return kernels;
}

}  // namespace affectcore::cosine::AFFECTCORE_ISA
