#include "cosine/blocks.hpp"
#include "cosine/cosine.hpp"

namespace affectcore::cosine {
namespace {

struct Scratch {
  explicit Scratch(Rows rows) : units(padded(rows.count) * rows.dim), tile(kBlock * kBlock) {}
  Buffer<float> units, tile;
};

float clamped(float cosine) { return std::min(std::max(cosine, -1.f), 1.f); }

void store_tile(const float* tile, std::size_t rows, std::size_t columns, float* out,
                std::size_t stride) {
  for (std::size_t r = 0; r < rows; ++r) {
    std::transform(tile + r * kBlock, tile + r * kBlock + columns, out + r * stride, clamped);
  }
}

void store_transposed(const float* tile, std::size_t rows, std::size_t columns, float* out,
                      std::size_t stride) {
  for (std::size_t c = 0; c < columns; ++c) {
    for (std::size_t r = 0; r < rows; ++r) out[c * stride + r] = clamped(tile[r * kBlock + c]);
  }
}

}  // namespace

void similarity(Run& run, Rows a, std::optional<Rows> b, float* out) {
  const std::size_t stride = b.value_or(a).count;
  const bool swapped = stride > a.count;
  const Rows rows = swapped ? *b : a, columns = swapped ? a : b.value_or(a);

  PerWorker<Scratch> scratches(run);
  std::vector<Buffer<float>> panels(block_count(columns.count));
  parallel_for(run, panels.size(), [&](std::size_t block, std::size_t worker) {
    const Rows units =
        normalized(block_of(columns, block), scratches.get(worker, rows).units.data());
    panels[block] = Buffer<float>(padded(units.count) * units.dim);
    pack(units.data, units.count, units.dim, panels[block].data());
  });

  for_each_strip(run, rows, columns, !b, [&](auto block, auto first, auto end, auto worker) {
    Scratch& scratch = scratches.get(worker, rows);
    float* tile = scratch.tile.data();
    const Rows units = normalized(block_of(rows, block), scratch.units.data());
    for (std::size_t other = first; other < end; ++other) {
      const std::size_t width = block_of(columns, other).count;
      floats().multiply(units, panels[other].data(), width, tile);
      if (!swapped) {
        store_tile(tile, units.count, width, out + (block * stride + other) * kBlock, stride);
      }
      if (swapped || (!b && other != block)) {
        store_transposed(tile, units.count, width, out + (other * stride + block) * kBlock, stride);
      }
    }
  });
}

}  // namespace affectcore::cosine
