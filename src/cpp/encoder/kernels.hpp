// A BERT-style transformer as plain data, and the kernel that runs it.
//
// Products of weights and activations are taken in floats, or in bytes. For bytes, each run of
// kSegment values has its own scale, so that an outlying value blurs only its neighbours.
//
// AVX2 is twice as fast if it may sum products in 16 bits. A segment has two such sums, one for the
// first two values of every four and one for the others. Neither overflows, by Cauchy-Schwarz, as
// the scales keep each half of a segment within a length of kLongestHalf. Other processors use the
// same scales, so that all get the same sums.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace affectcore::encoder {

constexpr std::size_t kSegment = 64, kQuads = kSegment / 4;
// Outputs that are computed together.
constexpr std::size_t kRows = 6;
// Scratch holds a multiple of this many tokens.
constexpr std::size_t kTokenStep = 64;
// Rounding 32 values adds up to 2.83 to their length, and 180.83 squared is below 2^15.
constexpr float kLongestHalf = 178;
// Weights lie within plus or minus this, and are stored with it added, as unsigned bytes.
constexpr int kWeightRange = 90;
// How far beyond a text's length the table of position biases must reach.
constexpr std::size_t kBiasMargin = 32;

// One segment of the weights of kRows outputs.
struct Segment {
  std::uint8_t bytes[kQuads][kRows][4];
  float scales[kRows];
};

// outputs = weights . inputs + bias. Weights and bias are padded to a multiple of kRows outputs.
struct Linear {
  std::size_t inputs, outputs;
  const float* floats;  // By output, then input. Null if the weights are bytes.
  const Segment* segments;
  const float* bias;
};

struct Norm {
  const float* gain;
  const float* bias;
};

struct Layer {
  Linear query, key, value, merge;
  Norm after_attention;
  Linear up, down;
  Norm after_feed_forward;
};

struct Network {
  std::size_t width, inner_width, heads;
  float epsilon;
  Norm after_embedding;
  const Layer* layers;
  std::size_t depth;
};

// Texts of equally many tokens.
struct Batch {
  std::size_t texts, length;
  const float* embedded;  // By text, token and feature.
  // For each head, what is added to a score at each distance (query less key) from -reach to reach,
  // where reach is length + kBiasMargin. May be null.
  const float* position_bias;
};

// Writes the hidden states of layers `first` to `depth`, each laid out like `embedded`. The scratch
// is aligned to 64 bytes. For each token it has 5 * width + 2 * inner_width + 2 * kSegment floats.
AFFECTCORE_KERNEL(void forward(const Network& network, const Batch& batch, std::size_t first,
                               float* scratch, float* states))

}  // namespace affectcore::encoder
