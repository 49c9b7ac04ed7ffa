#include <algorithm>

#include "check.hpp"
#include "encoder/transformer.hpp"

namespace affectcore::check {
namespace {

using encoder::Parameters;
using Values = std::vector<double>;

// Neither width is a multiple of a segment or of a panel's rows.
constexpr size_t kWidth = 76, kInner = 130, kHeads = 4, kHeadSize = kWidth / kHeads;

struct Module {
  std::vector<float> weight, bias;

  Module(size_t outputs, size_t inputs, float size, unsigned seed)
      : weight(random_values<float>(outputs * inputs, seed)),
        bias(random_values<float>(outputs, seed + 100)) {
    for (float& value : weight) value *= size;
  }
  operator Parameters() const { return {weight.data(), bias.data()}; }

  Values times(const Values& x) const {
    Values y(bias.begin(), bias.end());
    for (size_t at = 0; at < weight.size(); ++at) y[at / x.size()] += weight[at] * x[at % x.size()];
    return y;
  }

  Values normalised(Values x, const Values& change) const {
    double mean = 0, variance = 1e-5;
    for (size_t k = 0; k < kWidth; ++k) mean += (x[k] += change[k]) / kWidth;
    for (const double value : x) variance += (value - mean) * (value - mean) / kWidth;
    for (size_t k = 0; k < kWidth; ++k) {
      x[k] = (x[k] - mean) / std::sqrt(variance) * weight[k] + bias[k];
    }
    return x;
  }
};

const Module norm(kWidth, 1, 1, 1), query(kWidth, kWidth, 0.2f, 2), key(kWidth, kWidth, 0.2f, 3),
    value(kWidth, kWidth, 0.2f, 4), merge(kWidth, kWidth, 0.2f, 5), up(kInner, kWidth, 0.3f, 6),
    down(kWidth, kInner, 0.1f, 7);

// One text's states after one layer.
Values reference(const float* embedded, size_t length, const std::vector<float>& position_bias) {
  const size_t reach = length + encoder::kBiasMargin;
  std::vector<Values> inputs, keys, values;
  for (size_t token = 0; token < length; ++token, embedded += kWidth) {
    inputs.push_back(norm.normalised({embedded, embedded + kWidth}, Values(kWidth)));
    keys.push_back(key.times(inputs.back()));
    values.push_back(value.times(inputs.back()));
  }
  Values states;
  for (size_t token = 0; token < length; ++token) {
    const Values asked = query.times(inputs[token]);
    Values mixed(kWidth);
    for (size_t head = 0; head < kHeads; ++head) {
      const size_t first = head * kHeadSize, end = first + kHeadSize;
      double total = 0;
      for (size_t other = 0; other < length; ++other) {
        double score = position_bias[head * (2 * reach + 1) + reach + token - other];
        for (size_t k = first; k < end; ++k) {
          score += asked[k] * keys[other][k] / std::sqrt(kHeadSize);
        }
        total += std::exp(score);
        for (size_t k = first; k < end; ++k) mixed[k] += std::exp(score) * values[other][k];
      }
      for (size_t k = first; k < end; ++k) mixed[k] /= total;
    }
    const Values attended = norm.normalised(inputs[token], merge.times(mixed));
    Values inner = up.times(attended);
    for (double& x : inner) x *= (1 + std::erf(x / std::sqrt(2))) / 2;
    for (const double x : norm.normalised(attended, down.times(inner))) states.push_back(x);
  }
  return states;
}

const Check layer("A transformer's layer, in floats and in bytes", [](Run& run) {
  for (const bool bytes : {false, true}) {
    encoder::Transformer transformer(kWidth, kInner, kHeads, 1e-5f, norm, bytes);
    transformer.add_layer({query, key, value, merge, norm, up, down, norm});
    for (const size_t length : {1, 3, 47}) {
      const size_t texts = 3, size = length * kWidth;
      const auto embedded = random_values<float>(texts * size, 8);
      const auto bias = random_values<float>(kHeads * (2 * (length + encoder::kBiasMargin) + 1), 9);
      std::vector<float> together(texts * size), alone(texts * size);
      transformer.run({texts, length, embedded.data(), bias.data()}, 1, together.data());
      parallel_for(run, texts, [&](size_t text, size_t) {
        transformer.run({1, length, &embedded[text * size], bias.data()}, 1, &alone[text * size]);
      });
      expect(alone == together, "a text's states depend on its batch");
      const Values expected = reference(&embedded[size], length, bias);
      for (size_t at = 0; at < size; ++at) {
        expect_near(together[size + at], expected[at], bytes ? 0.08 : 2e-5, "a hidden state");
      }
    }
  }
});

}  // namespace
}  // namespace affectcore::check
