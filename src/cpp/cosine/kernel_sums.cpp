#include "cosine/kernel_sums.hpp"

#include "cosine/blocks.hpp"
#include "cosine/exponential.hpp"

namespace affectcore::cosine {
namespace {

constexpr float kLog2E = 1.44269504f;
// Sums are kept apart in this many parts and added in order, whichever thread made each.
constexpr std::size_t kParts = 32;
// The dot products of this many queries with every point stay in cache between the stages.
constexpr std::size_t kQueries = 48;

const ExponentialKernels& exponentials() { return AFFECTCORE_DISPATCH(exponential_kernels)(); }

std::size_t tile_start(std::size_t blocks, std::size_t row, std::size_t column) {
  return (row * (2 * blocks - row - 1) / 2 + column) * kTile;
}

// A few values per point, laid out as a Side wants them.
class Runs {
 public:
  Runs(std::size_t points, std::size_t width)
      : width_(width), values_(block_count(points) * width * kBlock) {}

  explicit Runs(Rows rows, float factor = 1) : Runs(rows.count, rows.dim) {
    for (std::size_t point = 0; point < rows.count; ++point) {
      for (std::size_t k = 0; k < width_; ++k) at(point, k) = factor * row_of(rows, point)[k];
    }
  }

  float* block(std::size_t index) { return values_.data() + index * width_ * kBlock; }
  float& at(std::size_t point, std::size_t k) {
    return block(point / kBlock)[k * kBlock + point % kBlock];
  }

 private:
  std::size_t width_;
  Buffer<float> values_;
};

// -|f - f'|^2 = 2 f.f' - |f|^2 - |f'|^2. In base 2, with each side bearing half of -gamma.
constexpr float kCoordinateFactor = 1.69864360f;  // sqrt(2 log2(e))

Runs biases(Runs& coordinates, std::size_t points, std::size_t width, float gamma) {
  Runs bias(points, 1);
  for (std::size_t point = 0; point < block_count(points) * kBlock; ++point) {
    float squares = gamma * kLog2E;
    for (std::size_t k = 0; k < width; ++k) {
      squares += coordinates.at(point, k) * coordinates.at(point, k);
    }
    bias.at(point, 0) = -squares / 2;
  }
  return bias;
}

// One kernel over the fitted points, seen from a block of queries.
struct Stage {
  Stage(Rows point_coordinates, Rows point_weights, float total_gamma, float power)
      : coordinates(point_coordinates, kCoordinateFactor),
        weights(point_weights),
        bias(biases(coordinates, point_weights.count, point_coordinates.dim, power * total_gamma)),
        width(point_coordinates.dim),
        outputs(point_weights.dim),
        blocks(block_count(point_weights.count)),
        gamma(power * total_gamma),
        factor(power * kLog2E) {}

  Runs sums(const float* dots, std::size_t queries, Runs query_coordinates) {
    Runs query_bias = biases(query_coordinates, queries, width, gamma), result(queries, outputs);
    const Side rows{query_bias.block(0), query_coordinates.block(0), nullptr, result.block(0)};
    for (std::size_t block = 0; block < blocks; ++block) {
      const Exponents tile{dots + block * kQueries * kBlock, factor, nullptr, nullptr, 0};
      const Side columns{bias.block(block), coordinates.block(block), weights.block(block),
                         nullptr};
      exponentials().accumulate(tile, queries, rows, columns, width, outputs, false);
    }
    return result;
  }

  Runs coordinates, weights, bias;
  std::size_t width, outputs, blocks;
  float gamma, factor;
};

}  // namespace

std::size_t stored_size(std::size_t points) {
  return block_count(points) * (block_count(points) + 1) / 2 * kTile;
}

void store_cosines(Run& run, Rows vectors, std::int16_t* stored) {
  for_each_tile(run, vectors, vectors, true, [&](auto row, auto column, const float* tile) {
    exponentials().narrow(tile, stored + tile_start(block_count(vectors.count), row, column));
  });
}

void kernel_product(Run& run, const std::vector<StoredView>& views, Rows coordinates, Rows weights,
                    const std::uint8_t* roles, float* sums) {
  const std::size_t points = weights.count, blocks = block_count(points);
  std::vector<float> scales;
  float gamma = 0;
  for (const StoredView& view : views) {
    scales.push_back(view.gamma * kLog2E / kCosineSteps);
    gamma += view.gamma;
  }
  Stage stage(coordinates, weights, gamma, 1);
  std::vector<std::uint8_t> block_roles(blocks);
  for (std::size_t point = 0; point < points; ++point) {
    block_roles[point / kBlock] |= roles[point];
    if (roles[point] & kGives) continue;
    for (std::size_t k = 0; k < weights.dim; ++k) stage.weights.at(point, k) = 0;
  }
  const auto reaches = [&](std::size_t from, std::size_t to) {
    return (block_roles[from] & kGives) && (block_roles[to] & kTakes);
  };
  std::vector<Runs> parts(std::min(kParts, ceil_div(blocks, 2)), Runs(0, 0));

  parallel_for(run, parts.size(), [&](std::size_t part, std::size_t) {
    Runs& totals = parts[part] = Runs(points, weights.dim);
    const auto side = [&](std::size_t block, bool collects) {
      return Side{stage.bias.block(block), stage.coordinates.block(block),
                  stage.weights.block(block), collects ? totals.block(block) : nullptr};
    };
    std::vector<const std::int16_t*> tiles(views.size());
    const Exponents tile{nullptr, 0, tiles.data(), scales.data(), views.size()};
    for (std::size_t row = part; row < blocks; row += parts.size()) {
      for (std::size_t column = row; column < blocks; ++column) {
        if (!reaches(row, column) && !reaches(column, row)) continue;
        for (std::size_t view = 0; view < views.size(); ++view) {
          tiles[view] = views[view].cosines + tile_start(blocks, row, column);
        }
        exponentials().accumulate(tile, block_of(weights, row).count, side(row, true),
                                  side(column, column != row), coordinates.dim, weights.dim,
                                  column == row);
      }
    }
  });

  for (std::size_t part = 1; part < parts.size(); ++part) {
    float* total = parts[0].block(0);
    std::transform(total, parts[0].block(blocks), parts[part].block(0), total, std::plus<>());
  }
  for (std::size_t point = 0; point < points; ++point) {
    for (std::size_t k = 0; k < weights.dim; ++k) {
      *sums++ = roles[point] & kTakes ? parts[0].at(point, k) : 0;
    }
  }
}

void predict(Run& run, const TwoStages& model, Rows queries, Rows offsets, float* sums,
             float* masses) {
  const std::size_t blocks = block_count(model.points.count), dim = queries.dim;
  const Rows none{model.points.data, model.points.count, 0};
  Stage first(none, model.first_weights, model.gamma, 1);
  Stage second(model.coordinates, model.second_weights, model.gamma, 1);
  Stage mass(none, model.members, model.gamma, model.mass_power);
  std::vector<Buffer<float>> panels(blocks);
  parallel_for(run, blocks, [&](std::size_t block, std::size_t) {
    panels[block] = packed(block_of(model.points, block));
  });

  PerWorker<Buffer<float>> padded_rows(run), all_dots(run);
  parallel_for(run, ceil_div(queries.count, kQueries), [&](std::size_t chunk, std::size_t worker) {
    const std::size_t start = chunk * kQueries, count = std::min(kQueries, queries.count - start);
    float* rows = padded_rows.get(worker, kQueries * dim).data();
    float* dots = all_dots.get(worker, blocks * kQueries * kBlock).data();
    std::copy_n(row_of(queries, start), count * dim, rows);
    for (std::size_t block = 0; block < blocks; ++block) {
      floats().multiply({rows, count, dim}, panels[block].data(),
                        block_of(model.points, block).count, dots + block * kQueries * kBlock);
    }

    Runs places = first.sums(dots, count, Runs(0, 0));
    for (std::size_t query = 0; query < count; ++query) {
      for (std::size_t k = 0; k < first.outputs; ++k) {
        float& place = places.at(query, k);
        place = kCoordinateFactor * (place + row_of(offsets, start + query)[k]);
      }
    }
    Runs result = second.sums(dots, count, std::move(places));
    for (std::size_t query = 0; query < count; ++query) {
      for (std::size_t k = 0; k < second.outputs; ++k) {
        sums[(start + query) * second.outputs + k] = result.at(query, k);
      }
    }
    if (mass.outputs)
      std::copy_n(mass.sums(dots, count, Runs(0, 0)).block(0), count, masses + start);
  });
}

}  // namespace affectcore::cosine
