// Each lane of a vector belongs to one token, and no sum runs across lanes. A token's arithmetic is
// therefore the same wherever it stands in a batch, to the last bit.
//
// A strip is kLanes tokens. Activations are laid out by strip, then feature.
#include "encoder/kernels.hpp"

#include "simd/lanes.hpp"

namespace affectcore::encoder::AFFECTCORE_ISA {
namespace {

using namespace simd::AFFECTCORE_ISA;
using std::size_t;
using Bits = std::uint32_t __attribute__((vector_size(kVectorBytes)));

// Strips that are multiplied together, and strips whose inputs stay in the second-level cache.
constexpr size_t kStrips = kRegisters / 8, kBlockStrips = 64 / kLanes;
// Adding this leaves the nearest integer in the low bits.
constexpr float kRounder = 12582912;

// Sums of the products of four unsigned weights with four signed activations in each lane.
#if defined(__AVX512F__)
using Sums = Ints;
Sums add_products(Sums sums, Bits weights, Bits values) {
  return (Sums)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)weights, (__m512i)values);
}
Ints widened(Sums sums) { return sums; }
#elif defined(__ARM_FEATURE_DOTPROD)
using Sums = Ints;
Sums add_products(Sums sums, Bits weights, Bits values) {
  const auto centred = (int8x16_t)vsubq_u8((uint8x16_t)weights, vdupq_n_u8(kWeightRange));
  return (Sums)vdotq_s32((int32x4_t)sums, centred, (int8x16_t)values);
}
Ints widened(Sums sums) { return sums; }
#else
// These sums may wrap on the way, since the final ones fit.
using Sums = std::uint16_t __attribute__((vector_size(kVectorBytes)));
#if defined(__AVX2__)
Sums add_products(Sums sums, Bits weights, Bits values) {
  sums += (Sums)_mm256_maddubs_epi16((__m256i)weights, (__m256i)values);
  __asm__("" : "+x"(sums));  // Regrouping these additions would spill registers.
  return sums;
}
Ints widened(Sums sums) { return (Ints)_mm256_madd_epi16((__m256i)sums, _mm256_set1_epi16(1)); }
#else
Sums add_products(Sums sums, Bits weights, Bits values) {
  using Shorts = std::int16_t __attribute__((vector_size(kVectorBytes)));
  const auto even = (Sums)((Shorts)((Sums)values << 8) >> 8), odd = (Sums)((Shorts)values >> 8);
  return sums + ((Sums)weights & 255) * even + ((Sums)weights >> 8) * odd;
}
Ints widened(Sums sums) { return ((Ints)((Bits)sums << 16) >> 16) + ((Ints)sums >> 16); }
#endif
#endif

// One segment of a strip's activations, as bytes.
struct Rounded {
  Bits quads[kQuads];
  Sums start;  // Minus what the weights' offset adds to the sums.
  Floats scale;
};

size_t least(size_t a, size_t b) { return a < b ? a : b; }
size_t steps(size_t count, size_t step) { return (count + step - 1) / step; }
Floats magnitude(Floats x) { return (Floats)((Bits)x & 0x7fffffff); }

Floats square_root(Floats x) {
  for (size_t lane = 0; lane < kLanes; ++lane) x[lane] = __builtin_sqrtf(x[lane]);
  return x;
}

// e^x for x <= 0, to a relative 2e-7. The floor keeps products from going subnormal.
Floats exponential(Floats x) {
  x = larger(x, splat(-40));
  const Floats shifted = x * 1.44269504f + kRounder;
  const Floats r = x - (shifted - kRounder) * 0.693147181f;
  const Floats tail = 1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720)));
  return (Floats)((Bits)(1 + r * (1 + r * (0.5f + r * tail))) + ((Bits)shifted << 23));
}

// x times the normal distribution function, by Abramowitz and Stegun's 26.2.17.
Floats gelu(Floats x) {
  const Floats size = magnitude(x), t = 1 / (1 + 0.2316419f * size);
  const Floats series =
      t * (0.319381530f +
           t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  return larger(x, Floats{}) - size * 0.39894228f * series * exponential(-0.5f * x * x);
}

void round_segment(const Floats* x, Rounded& rounded) {
  Floats squares[2] = {}, peak{}, pair_peak{};
#pragma GCC unroll 2
  for (size_t k = 0; k < kSegment; k += 2) {
    const Floats a = magnitude(x[k]), b = magnitude(x[k + 1]);
    squares[k / 2 % 2] += a * a + b * b;
    peak = larger(peak, larger(a, b));
    pair_peak = larger(pair_peak, a + b);
  }
  // AVX2 saturates unless two neighbours' products fit 16 bits, as 181 * 2 * kWeightRange does.
  const Floats for_peaks = larger(peak * (1.f / 127), pair_peak * (1.f / 180));
  const Floats for_sums = square_root(larger(squares[0], squares[1])) * (1 / kLongestHalf);
  rounded.scale = larger(larger(for_peaks, for_sums), splat(1e-20f));
  const Floats inverse = 1 / rounded.scale;
  Sums offset{};
  for (size_t quad = 0; quad < kQuads; ++quad) {
    Bits bytes{};
#pragma GCC unroll 4
    for (unsigned k = 0; k < 4; ++k) {
      bytes |= ((Bits)(x[4 * quad + k] * inverse + kRounder) & 255) << 8 * k;
    }
    rounded.quads[quad] = bytes;
    offset = add_products(offset, Bits{} + kWeightRange * 0x01010101u, bytes);
  }
  rounded.start = -offset;
}

void round_strips(const Floats* x, size_t strips, size_t width, Rounded* rounded) {
  for (size_t strip = 0; strip < strips; ++strip, x += width) {
    size_t k = 0;
    for (; k + kSegment <= width; k += kSegment) round_segment(x + k, *rounded++);
    if (k == width) continue;
    Floats padded[kSegment] = {};
    __builtin_memcpy(padded, x + k, (width - k) * sizeof(Floats));
    round_segment(padded, *rounded++);
  }
}

using Totals = Floats[kRows][kStrips];

// Not inlined, so that the totals stay in memory and leave every register to the sums.
__attribute__((noinline)) void add_byte_products(const Segment* weights, const Rounded* x,
                                                 size_t segments, Totals& totals) {
  for (const Segment* end = weights + segments; weights < end; ++weights, ++x) {
    Sums sums[kRows * kStrips];
#pragma GCC unroll 24
    for (size_t i = 0; i < kRows * kStrips; ++i) sums[i] = x[i % kStrips * segments].start;
#pragma GCC unroll 4
    for (size_t quad = 0; quad < kQuads; ++quad) {
#pragma GCC unroll 24
      for (size_t i = 0; i < kRows * kStrips; ++i) {
        const Bits four = Bits{} + load<std::uint32_t>(weights->bytes[quad][i / kStrips]);
        sums[i] = add_products(sums[i], four, x[i % kStrips * segments].quads[quad]);
      }
    }
#pragma GCC unroll 24
    for (size_t i = 0; i < kRows * kStrips; ++i) {
      const Floats scale = x[i % kStrips * segments].scale * weights->scales[i / kStrips];
      totals[i / kStrips][i % kStrips] += __builtin_convertvector(widened(sums[i]), Floats) * scale;
    }
    __asm__("" ::: "memory");
  }
}

void add_float_products(const float* weights, const Floats* x, size_t inputs, Totals& totals) {
  Floats sums[kRows * kStrips] = {};
  for (size_t k = 0; k < inputs; ++k) {
#pragma GCC unroll 24
    for (size_t i = 0; i < kRows * kStrips; ++i) {
      sums[i] += x[i % kStrips * inputs + k] * weights[i / kStrips * inputs + k];
    }
  }
#pragma GCC unroll 24
  for (size_t i = 0; i < kRows * kStrips; ++i) totals[i / kStrips][i % kStrips] += sums[i];
}

void apply(const Linear& linear, const Floats* x, size_t strips, Rounded* rounded, Floats* y) {
  const size_t inputs = linear.inputs, outputs = linear.outputs, segments = steps(inputs, kSegment);
  for (size_t block = 0; block < strips; block += kBlockStrips) {
    const size_t count = least(kBlockStrips, strips - block);
    if (!linear.floats) round_strips(x + block * inputs, count, inputs, rounded);
    for (size_t row = 0; row < outputs; row += kRows) {
      for (size_t strip = block; strip < block + count; strip += kStrips) {
        Totals totals;
        for (size_t r = 0; r < kRows; ++r) {
          for (Floats& total : totals[r]) total = splat(linear.bias[row + r]);
        }
        if (linear.floats) {
          add_float_products(linear.floats + row * inputs, x + strip * inputs, inputs, totals);
        } else {
          add_byte_products(linear.segments + row / kRows * segments,
                            rounded + (strip - block) * segments, segments, totals);
        }
        for (size_t r = 0; r < least(kRows, outputs - row); ++r) {
          for (size_t s = 0; s < kStrips; ++s) y[(strip + s) * outputs + row + r] = totals[r][s];
        }
      }
    }
  }
}

// x = LayerNorm(x + change), where the change may be null.
void normalise(const Network& network, const Norm& norm, const Floats* change, size_t strips,
               Floats* x) {
  const size_t width = network.width;
  for (size_t i = 0; change && i < strips * width; ++i) x[i] += change[i];
  for (size_t strip = 0; strip < strips; ++strip, x += width) {
    Floats mean{}, squares{};
    for (size_t k = 0; k < width; ++k) mean += x[k];
    mean /= static_cast<float>(width);
    for (size_t k = 0; k < width; ++k) squares += (x[k] - mean) * (x[k] - mean);
    const Floats inverse = 1 / square_root(squares / static_cast<float>(width) + network.epsilon);
    for (size_t k = 0; k < width; ++k) x[k] = (x[k] - mean) * inverse * norm.gain[k] + norm.bias[k];
  }
}

// Replaces one strip's queries with the values that they attend to. Keys are taken by whole strips,
// and those of other texts get a weight of exactly zero.
void attend(const Network& network, const Batch& batch, size_t strip, size_t strips,
            const Floats* keys, const Floats* values, Floats* scores, Floats* queries) {
  const size_t width = network.width, size = width / network.heads, length = batch.length;
  const size_t token = strip * kLanes, reach = length + kBiasMargin;
  Ints starts{};
  for (size_t lane = 0; lane < kLanes; ++lane) {
    starts[lane] = static_cast<std::int32_t>((token + lane) / length * length);
  }
  const size_t first = static_cast<size_t>(starts[0]) / kLanes;
  const size_t end = least(steps(static_cast<size_t>(starts[kLanes - 1]) + length, kLanes), strips);
  const auto same_text = [&](size_t key) {
    return (Ints)(static_cast<std::uint32_t>(key) - (Bits)starts <
                  static_cast<std::uint32_t>(length));
  };
  const float scale = 1 / __builtin_sqrtf(static_cast<float>(size));

  for (size_t head = 0; head < network.heads; ++head, queries += size) {
    Floats top = splat(-3e38f), total{};
    for (size_t other = first; other < end; ++other) {
      const auto* key = reinterpret_cast<const float*>(keys + other * width + head * size);
      Floats dots[kLanes] = {};
      for (size_t k = 0; k < size; ++k) {
#pragma GCC unroll 16
        for (size_t j = 0; j < kLanes; ++j) dots[j] += queries[k] * key[k * kLanes + j];
      }
#pragma GCC unroll 16
      for (size_t j = 0; j < kLanes; ++j) scores[other * kLanes + j] = dots[j] * scale;
    }
    for (size_t key = first * kLanes; key < end * kLanes; ++key) {
      if (batch.position_bias) {
        scores[key] += load(batch.position_bias + (head * (2 * reach + 1) + reach + token - key));
      }
      top = same_text(key) ? larger(top, scores[key]) : top;
    }
    for (size_t key = first * kLanes; key < end * kLanes; ++key) {
      scores[key] = (Floats)((Ints)exponential(scores[key] - top) & same_text(key));
      total += scores[key];
    }
    for (size_t k = 0; k < size; ++k) queries[k] = Floats{};
    for (size_t other = first; other < end; ++other) {
      const auto* value = reinterpret_cast<const float*>(values + other * width + head * size);
      Floats weights[kLanes];
#pragma GCC unroll 16
      for (size_t j = 0; j < kLanes; ++j) weights[j] = scores[other * kLanes + j] / total;
      for (size_t k = 0; k < size; ++k) {
        Floats mixed = queries[k];
#pragma GCC unroll 16
        for (size_t j = 0; j < kLanes; ++j) mixed += weights[j] * value[k * kLanes + j];
        queries[k] = mixed;
      }
    }
  }
}

}  // namespace

void forward(const Network& network, const Batch& batch, size_t first, float* scratch,
             float* states) {
  const size_t width = network.width, tokens = batch.texts * batch.length;
  const size_t strips = steps(tokens, kStrips * kLanes) * kStrips, plane = strips * width;
  Floats* const x = reinterpret_cast<Floats*>(scratch);
  Floats *const queries = x + plane, *const keys = queries + plane, *const values = keys + plane;
  Floats* const inner = values + plane;
  // Attention's scores and the products' bytes are never needed at once.
  Floats* const scores = inner + strips * network.inner_width;
  auto* const rounded = reinterpret_cast<Rounded*>(scores);
  const auto features_of = [&](size_t token) {
    return scratch + token / kLanes * width * kLanes + token % kLanes;
  };

  for (size_t token = 0; token < strips * kLanes; ++token) {
    float* const features = features_of(token);
    for (size_t k = 0; k < width; ++k) {
      features[k * kLanes] = token < tokens ? batch.embedded[token * width + k] : 0;
    }
  }
  normalise(network, network.after_embedding, nullptr, strips, x);
  for (size_t depth = 0;; ++depth) {
    for (size_t token = 0; depth >= first && token < tokens; ++token) {
      const float* const features = features_of(token);
      for (size_t k = 0; k < width; ++k) *states++ = features[k * kLanes];
    }
    if (depth == network.depth) return;
    const Layer& layer = network.layers[depth];
    apply(layer.query, x, strips, rounded, queries);
    apply(layer.key, x, strips, rounded, keys);
    apply(layer.value, x, strips, rounded, values);
    for (size_t strip = 0; strip < strips; ++strip) {
      attend(network, batch, strip, strips, keys, values, scores, queries + strip * width);
    }
    apply(layer.merge, queries, strips, rounded, values);
    normalise(network, layer.after_attention, values, strips, x);
    apply(layer.up, x, strips, rounded, inner);
    for (size_t i = 0; i < strips * network.inner_width; ++i) inner[i] = gelu(inner[i]);
    apply(layer.down, inner, strips, rounded, values);
    normalise(network, layer.after_feed_forward, values, strips, x);
  }
}

}  // namespace affectcore::encoder::AFFECTCORE_ISA
