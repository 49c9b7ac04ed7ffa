// Tiles only screen. Every similarity that is kept comes from one function of the two vectors, so
// the result is exact and does not depend on the screen, the shapes or the threads.
#include <cmath>
#include <mutex>

#include "cosine/best.hpp"
#include "cosine/blocks.hpp"
#include "cosine/cosine.hpp"

namespace affectcore::cosine {
namespace {

// Up to here, scoring every pair costs less than preparing tiles.
constexpr std::size_t kFewQueries = 8;
// Scoring a pair costs about ten of a float tile's entries.
constexpr std::size_t kTooManyCandidates = kBlock * kBlock / 10;

// Covers the rounding of a float dot product, in the screen and in the score.
float rounding_margin(std::size_t dim) { return 1.2e-7f * static_cast<float>(dim + 16); }

void search_directly(Run& run, Rows queries, Rows corpus, Best& best) {
  const FloatKernels& kernels = floats();
  std::vector<float> buffer(queries.count * queries.dim);
  const Rows units = normalized(queries, buffer.data());
  // A chunk stays in the cache for all the queries, unless the whole is too small for threads.
  const bool is_small = queries.count * corpus.count * corpus.dim < (1 << 21);
  const std::size_t step = std::max<std::size_t>(1, (is_small ? 1 << 21 : 1 << 18) / corpus.dim);
  PerWorker<std::vector<float>> scratches(run);
  std::mutex lock;
  parallel_for(run, ceil_div(corpus.count, step), [&](std::size_t chunk, std::size_t worker) {
    const std::size_t first = chunk * step, count = std::min(step, corpus.count - first);
    std::vector<float>& bounds = scratches.get(worker, std::min(step, corpus.count) + kBlock);
    for (std::size_t query = 0; query < queries.count; ++query) {
      kernels.scan(row_of(units, query), {row_of(corpus, first), count, corpus.dim}, bounds.data());
      const std::lock_guard held(lock);
      const float* floor = best.floors(query);
      for (std::size_t i = 0; i < count; ++i) {
        if (bounds[i] < *floor) continue;
        const float score =
            kernels.cosine(row_of(queries, query), row_of(corpus, first + i), corpus.dim);
        if (std::isinf(score)) refuse_non_finite();
        best.offer(query, first + i, score);
      }
    }
  });
}

class TiledSearch {
 public:
  TiledSearch(Rows queries, std::optional<Rows> corpus, Best& best)
      : symmetric_(!corpus),
        queries_are_columns_(corpus && corpus->count > queries.count),
        rows_(queries_are_columns_ ? *corpus : queries),
        columns_(queries_are_columns_ ? queries : corpus.value_or(queries)),
        groups_(ceil_div(queries.dim, 4)),
        bytes_(queries.dim <= kMaxByteDim ? AFFECTCORE_DISPATCH(byte_kernels)() : nullptr),
        packed_(block_count(columns_.count)),
        locks_(block_count(queries.count)),
        best_(best) {}

  void search(Run& run) {
    PerWorker<Scratch> scratches(run);
    parallel_for(run, packed_.size(), [&](std::size_t block, std::size_t worker) {
      pack_columns(block, scratches.get(worker, rows_));
    });
    for_each_strip(run, rows_, columns_, symmetric_,
                   [&](auto block, auto first, auto end, auto worker) {
                     search_strip(block, first, end, scratches.get(worker, rows_));
                   });
  }

 private:
  struct Scratch {
    explicit Scratch(Rows rows)
        : units(padded(rows.count) * rows.dim),
          column_units(padded(rows.count) * rows.dim),
          panels(padded(rows.count) * rows.dim),
          tile(kBlock * kBlock),
          bytes(padded(rows.count) * (rows.dim + 3)) {}
    Buffer<float> units, column_units, panels, tile;
    Buffer<std::uint8_t> bytes;
    Rounding rounding{};
    std::uint16_t places[kBlock * kBlock];
  };

  // Bytes where the instruction set has a use for them, and otherwise floats.
  struct Packed {
    Buffer<std::uint8_t> bytes;
    Rounding rounding{};
    Buffer<float> floats;
  };

  void quantize(Rows units, int offset, std::uint8_t* bytes, Rounding& rounding) const {
    for (std::size_t row = 0; row < units.count; ++row) {
      bytes_->quantize(row_of(units, row), units.dim, offset, bytes + row * 4 * groups_, rounding,
                       row);
    }
  }

  void pack_columns(std::size_t block, Scratch& scratch) {
    const Rows units = normalized(block_of(columns_, block), scratch.units.data());
    Packed& packed = packed_[block];
    if (bytes_) {
      quantize(units, 0, scratch.bytes.data(), packed.rounding);
      packed.bytes = Buffer<std::uint8_t>(padded(units.count) * 4 * groups_);
      pack(scratch.bytes.data(), units.count, groups_, packed.bytes.data());
    } else {
      packed.floats = cosine::packed(units);
    }
  }

  void search_strip(std::size_t block, std::size_t first, std::size_t end, Scratch& scratch) {
    const Rows units = normalized(block_of(rows_, block), scratch.units.data());
    if (bytes_) quantize(units, bytes_->row_offset, scratch.bytes.data(), scratch.rounding);
    for (std::size_t other = first; other < end; ++other) {
      const Packed& packed = packed_[other];
      const std::size_t width = block_of(columns_, other).count;
      if (bytes_) {
        bytes_->bound(scratch.bytes.data(), units.count, scratch.rounding, packed.bytes.data(),
                      width, packed.rounding, groups_, scratch.tile.data());
      } else {
        floats().multiply(units, packed.floats.data(), width, scratch.tile.data());
      }
      bool is_tight = !bytes_;
      if (!queries_are_columns_) collect(units, block, other, false, is_tight, scratch);
      if (queries_are_columns_ || (symmetric_ && other != block)) {
        collect(units, block, other, true, is_tight, scratch);
      }
    }
  }

  // Scores the tile's candidates for the queries along its rows or along its columns.
  void collect(Rows units, std::size_t block, std::size_t other, bool by_column, bool& is_tight,
               Scratch& scratch) {
    const FloatKernels& kernels = floats();
    const Rows columns = block_of(columns_, other);
    float* tile = scratch.tile.data();
    const std::size_t query_block = by_column ? other : block;
    const std::lock_guard held(locks_[query_block]);
    const float* floors = best_.floors(query_block * kBlock);
    const std::size_t found =
        kernels.reaching(tile, units.count, columns.count, floors, by_column, scratch.places);
    if (found > kTooManyCandidates && !is_tight) {
      // Bytes cannot separate crowded vectors.
      const Rows column_units = normalized(columns, scratch.column_units.data());
      pack(column_units.data, columns.count, columns.dim, scratch.panels.data());
      kernels.multiply(units, scratch.panels.data(), columns.count, tile);
      is_tight = true;
    }
    for (std::size_t i = 0; i < found; ++i) {
      const std::size_t r = scratch.places[i] / kBlock, c = scratch.places[i] % kBlock;
      const std::size_t row = block * kBlock + r, column = other * kBlock + c;
      if (tile[scratch.places[i]] < floors[by_column ? c : r]) continue;
      if (symmetric_ && row == column) continue;
      const float score = kernels.cosine(row_of(rows_, row), row_of(columns_, column), units.dim);
      best_.offer(by_column ? column : row, by_column ? row : column, score);
    }
  }

  const bool symmetric_, queries_are_columns_;
  const Rows rows_, columns_;
  const std::size_t groups_;
  const ByteKernels* const bytes_;
  std::vector<Packed> packed_;
  std::vector<std::mutex> locks_;  // One for each block of queries.
  Best& best_;
};

}  // namespace

void nearest(Run& run, Rows queries, std::optional<Rows> corpus, std::size_t k,
             std::int64_t* indices, float* similarities) {
  Best best(queries.count, k, rounding_margin(queries.dim));
  for (std::size_t query = 0; query < queries.count; ++query) {
    const float* vector = row_of(queries, query);
    if (std::all_of(vector, vector + queries.dim, [](float x) { return x == 0; }))
      best.close(query);
  }
  if (corpus && queries.count <= kFewQueries) {
    search_directly(run, queries, *corpus, best);
  } else {
    TiledSearch(queries, corpus, best).search(run);
  }
  parallel_for(run, block_count(queries.count), [&](std::size_t block, std::size_t) {
    for (std::size_t row = 0; row < block_of(queries, block).count; ++row) {
      best.write(block * kBlock + row, indices, similarities);
    }
  });
}

}  // namespace affectcore::cosine
