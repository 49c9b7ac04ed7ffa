#include "encoder/transformer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "parallel.hpp"

namespace affectcore::encoder {
namespace {

// Rounds up to kSegment weights of one output into its `row` of the segment.
void round_weights(const float* weights, std::size_t count, std::size_t row, Segment& segment) {
  float padded[kSegment];
  if (count < kSegment) {
    std::fill(std::copy_n(weights, count, padded), std::end(padded), 0.f);
    weights = padded;
  }
  using Four = float __attribute__((vector_size(16)));
  Four squares{}, peaks{};
  for (std::size_t quad = 0; quad < kQuads; ++quad) {
    Four four;
    std::memcpy(&four, weights + 4 * quad, sizeof four);
    four *= four;
    squares += four;
    peaks = four > peaks ? four : peaks;
  }
  const float peak = std::sqrt(std::max({peaks[0], peaks[1], peaks[2], peaks[3]}));
  const float half = std::sqrt(std::max(squares[0] + squares[1], squares[2] + squares[3]));
  const float scale = std::max({peak / kWeightRange, half / kLongestHalf, 1e-15f});
  // A weight that is not finite spoils its outputs, as it would in floats.
  segment.scales[row] = scale + 0 * (squares[0] + squares[1] + squares[2] + squares[3]);
  const float inverse = 1 / scale;
  std::uint8_t bytes[kSegment];
  for (std::size_t k = 0; k < kSegment; ++k) {
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
    const float shifted = weights[k] * inverse + (12582912.f + kWeightRange);
    std::uint32_t bits;
    std::memcpy(&bits, &shifted, sizeof bits);
    bytes[k] = static_cast<std::uint8_t>(bits);
  }
  for (std::size_t quad = 0; quad < kQuads; ++quad) {
    std::memcpy(segment.bytes[quad][row], bytes + 4 * quad, 4);
  }
}

}  // namespace

Transformer::Transformer(std::size_t width, std::size_t inner_width, std::size_t heads,
                         float epsilon, Parameters after_embedding, bool bytes)
    : bytes_(bytes), network_{width, inner_width, heads, epsilon, {}, nullptr, 0} {
  network_.after_embedding = keep_norm(after_embedding);
}

const float* Transformer::keep(const float* values, std::size_t count, std::size_t padded) {
  std::vector<float>& kept = floats_.emplace_back();
  kept.reserve(padded);
  kept.assign(values, values + count);
  kept.resize(padded);
  return kept.data();
}

Norm Transformer::keep_norm(Parameters parameters) {
  const std::size_t width = network_.width;
  return {keep(parameters.weight, width, width), keep(parameters.bias, width, width)};
}

Linear Transformer::keep_linear(Parameters parameters, std::size_t inputs, std::size_t outputs) {
  const std::size_t panels = ceil_div(outputs, kRows), count = ceil_div(inputs, kSegment);
  Linear linear{inputs, outputs, nullptr, nullptr, keep(parameters.bias, outputs, panels * kRows)};
  if (!bytes_) {
    linear.floats = keep(parameters.weight, outputs * inputs, panels * kRows * inputs);
    return linear;
  }
  Segment* const segments = segments_.emplace_back(panels * count).data();
  for (std::size_t row = 0; row < outputs; ++row) {
    for (std::size_t k = 0; k < inputs; k += kSegment) {
      round_weights(parameters.weight + row * inputs + k, inputs - k, row % kRows,
                    segments[row / kRows * count + k / kSegment]);
    }
  }
  linear.segments = segments;
  return linear;
}

void Transformer::add_layer(const LayerParameters& parameters) {
  const std::size_t width = network_.width, inner = network_.inner_width;
  layers_.push_back(
      {keep_linear(parameters.query, width, width), keep_linear(parameters.key, width, width),
       keep_linear(parameters.value, width, width), keep_linear(parameters.merge, width, width),
       keep_norm(parameters.after_attention), keep_linear(parameters.up, width, inner),
       keep_linear(parameters.down, inner, width), keep_norm(parameters.after_feed_forward)});
  network_.layers = layers_.data();
  network_.depth = layers_.size();
}

void Transformer::run(const Batch& batch, std::size_t first, float* states) const {
  struct alignas(64) Feature {
    float of_tokens[kTokenStep];
  };
  const std::size_t features = 5 * network_.width + 2 * network_.inner_width + 2 * kSegment;
  const std::unique_ptr<Feature[]> scratch(
      new Feature[ceil_div(batch.texts * batch.length, kTokenStep) * features]);
  AFFECTCORE_DISPATCH(forward)
  (network_, batch, first, reinterpret_cast<float*>(scratch.get()), states);
}

}  // namespace affectcore::encoder
