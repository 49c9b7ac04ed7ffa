// Sums under the Gaussian process's kernel, exp(sum of gamma (cosine - 1) - |f - f'|^2), where
// each view has its gamma and f is a point's few extra coordinates.
#pragma once

#include <cstdint>
#include <vector>

#include "cosine/tile.hpp"
#include "parallel.hpp"

namespace affectcore::cosine {

// The number of values that store_cosines writes: the tiles on and above the diagonal.
std::size_t stored_size(std::size_t points);

// Keeps all cosines among the vectors in 16 bits each: a quarter of a float matrix.
void store_cosines(Run& run, Rows vectors, std::int16_t* stored);

struct StoredView {
  const std::int16_t* cosines;
  float gamma;
};

// What a point does in a product: it gives its weights, takes a sum, or both.
enum Role : std::uint8_t { kGives = 1, kTakes = 2 };

// sums[i] = the sum over j other than i of kernel(i, j) weights[j], where i takes and j gives;
// other sums are zero. Blocks of points without a role cost nothing. The same for any threads.
void kernel_product(Run& run, const std::vector<StoredView>& views, Rows coordinates, Rows weights,
                    const std::uint8_t* roles, float* sums);

// A fitted process. The first stage has no coordinates; its sums are those of the second.
struct TwoStages {
  Rows points;
  float gamma;  // Over all views. The queries carry each view's own.
  Rows first_weights, coordinates, second_weights;
  // If `members` is not empty, the kernel's `mass_power` is summed with those weights too.
  Rows members;
  float mass_power;
};

// Both stages from one pass of dot products. `offsets` are added to the first stage's sums.
void predict(Run& run, const TwoStages& model, Rows queries, Rows offsets, float* sums,
             float* masses);

}  // namespace affectcore::cosine
