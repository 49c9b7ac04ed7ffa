// A BERT-style transformer that owns its weights.
#pragma once

#include <vector>

#include "encoder/kernels.hpp"

namespace affectcore::encoder {

// A module's `weight` and `bias`, as PyTorch lays them out.
struct Parameters {
  const float* weight;
  const float* bias;
};

struct LayerParameters {
  Parameters query, key, value, merge, after_attention, up, down, after_feed_forward;
};

class Transformer {
 public:
  // With `bytes`, weights and activations are rounded to 8 bits for their products.
  Transformer(std::size_t width, std::size_t inner_width, std::size_t heads, float epsilon,
              Parameters after_embedding, bool bytes);
  Transformer(const Transformer&) = delete;
  Transformer& operator=(const Transformer&) = delete;

  void add_layer(const LayerParameters& parameters);
  const Network& network() const { return network_; }
  // Writes the hidden states from layer `first` on, where 0 is the embeddings. Thread-safe.
  void run(const Batch& batch, std::size_t first, float* states) const;

 private:
  const float* keep(const float* values, std::size_t count, std::size_t padded);
  Norm keep_norm(Parameters parameters);
  Linear keep_linear(Parameters parameters, std::size_t inputs, std::size_t outputs);

  bool bytes_;
  std::vector<std::vector<float>> floats_;
  std::vector<std::vector<Segment>> segments_;
  std::vector<Layer> layers_;
  Network network_;
};

}  // namespace affectcore::encoder
