// Tiles only screen. Every similarity that is kept comes from one function of the two vectors, so
// the result is exact and does not depend on the screen, the shapes or the threads.
#include <mutex>

#include "cosine/best.hpp"
#include "cosine/blocks.hpp"
#include "cosine/cosine.hpp"

namespace affectcore::cosine {
namespace {

// Up to here, scoring every pair costs less than preparing tiles.
constexpr std::size_t kFewQueries = 8;
// Scoring a pair costs about ten of a float tile's entries.
constexpr std::size_t kTooManyCandidates = kTile / 10;
constexpr std::size_t kOpeningTiles = 8, kSortedAtOnce = 1 << 14;

// Covers the rounding of a float dot product, in the screen and in the score.
float rounding_margin(std::size_t dim) { return 1.2e-7f * static_cast<float>(dim + 16); }

void search_directly(Run& run, Rows queries, Rows corpus, Best& best) {
  const FloatKernels& kernels = floats();
  std::vector<float> buffer(queries.count * queries.dim), candidate(queries.dim);
  double lengths[kFewQueries];
  const Rows units = normalized(queries, buffer.data(), lengths);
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
        const Rows row{row_of(corpus, first + i), 1, corpus.dim};
        double length;
        normalized(row, candidate.data(), &length);
        best.offer(
            query, first + i,
            kernels.cosine(row_of(queries, query), row.data, row.dim, lengths[query] * length));
      }
    }
  });
}

// A block of rows passes along the packed columns. Where the rows are the queries, their first few
// tiles are screened together and the leading candidates scored first, which rules out most others.
// A set against itself needs only those tiles and the ones up to the diagonal.
class TiledSearch {
 public:
  TiledSearch(Rows queries, std::optional<Rows> corpus, Best& best)
      : symmetric_(!corpus),
        queries_are_columns_(corpus && corpus->count > 8 * queries.count + kOpeningTiles * kBlock),
        rows_(queries_are_columns_ ? *corpus : queries),
        columns_(queries_are_columns_ ? queries : corpus.value_or(queries)),
        opening_(queries_are_columns_ ? 0
                                      : std::min({kOpeningTiles, block_count(columns_.count),
                                                  strip_length(queries.dim)})),
        groups_(ceil_div(queries.dim, 4)),
        bytes_(queries.dim <= kMaxByteDim ? AFFECTCORE_DISPATCH(byte_kernels)() : nullptr),
        packed_(block_count(columns_.count)),
        locks_(block_count(queries.count)),
        best_(best) {}

  void search(Run& run) {
    PerWorker<Scratch> scratches(run);
    const Rows larger = rows_.count > columns_.count ? rows_ : columns_;
    parallel_for(run, packed_.size(), [&](std::size_t block, std::size_t worker) {
      pack_columns(block, scratches.get(worker, larger, opening_));
    });
    for_each_strip(run, rows_, columns_, [&](auto block, auto first, auto end, auto w) {
      if (symmetric_) end = std::min(end, std::max(block + 1, opening_));
      if (first < end) search_strip(block, first, end, scratches.get(w, larger, opening_));
    });
  }

 private:
  struct Scratch {
    Scratch(Rows rows, std::size_t opening)
        : units(padded(rows.count) * rows.dim),
          tiles(std::max<std::size_t>(opening, 1) * kTile),
          bytes(padded(rows.count) * (rows.dim + 3)) {}
    Buffer<float> units, tiles;
    Buffer<std::uint8_t> bytes;
    Rounding rounding{};
    double lengths[kBlock];
    std::uint16_t places[kTile];
  };

  // Floats are packed only where bytes do not serve, at the first need.
  struct Packed {
    Buffer<std::uint8_t> bytes;
    Rounding rounding{};
    double lengths[kBlock];
    Buffer<float> floats;
    std::once_flag has_floats;
  };

  // Upper bounds on the cosines of a block of rows with another of columns.
  struct Tile {
    Rows units;
    std::size_t block, other;
    float* bounds;
    bool is_tight;
  };

  void quantize(Rows units, int offset, std::uint8_t* bytes, Rounding& rounding) const {
    for (std::size_t row = 0; row < units.count; ++row) {
      bytes_->quantize(row_of(units, row), units.dim, offset, bytes + row * 4 * groups_, rounding,
                       row);
    }
  }

  void pack_columns(std::size_t block, Scratch& scratch) {
    Packed& packed = packed_[block];
    const Rows units = normalized(block_of(columns_, block), scratch.units.data(), packed.lengths);
    if (!bytes_) return;
    quantize(units, 0, scratch.bytes.data(), packed.rounding);
    packed.bytes = Buffer<std::uint8_t>(padded(units.count) * 4 * groups_);
    pack(scratch.bytes.data(), units.count, groups_, packed.bytes.data());
  }

  void multiply_floats(Tile& tile) {
    const Rows columns = block_of(columns_, tile.other);
    Packed& packed = packed_[tile.other];
    std::call_once(packed.has_floats, [&] {
      Buffer<float> column_units(columns.count * columns.dim);
      packed.floats = cosine::packed(normalized(columns, column_units.data()));
    });
    floats_.multiply(tile.units, packed.floats.data(), columns.count, tile.bounds);
    tile.is_tight = true;
  }

  void screen(Tile& tile, const Scratch& scratch) {
    if (!bytes_) return multiply_floats(tile);
    const Packed& packed = packed_[tile.other];
    bytes_->bound(scratch.bytes.data(), tile.units.count, scratch.rounding, packed.bytes.data(),
                  block_of(columns_, tile.other).count, packed.rounding, groups_, tile.bounds);
  }

  void search_strip(std::size_t block, std::size_t first, std::size_t end, Scratch& scratch) {
    const Rows units = normalized(block_of(rows_, block), scratch.units.data(), scratch.lengths);
    if (bytes_) quantize(units, bytes_->row_offset, scratch.bytes.data(), scratch.rounding);
    float* const tiles = scratch.tiles.data();
    for (std::size_t stop; first < end; first = stop) {
      stop = std::max(first + 1, opening_);
      Tile together[kOpeningTiles];
      for (std::size_t other = first; other < stop; ++other) {
        Tile& tile = together[other - first];
        tile = {units, block, other, tiles + (other - first) * kTile, false};
        screen(tile, scratch);
        if (queries_are_columns_ || (symmetric_ && block >= opening_ && other != block)) {
          collect(tile, true, scratch);
        }
      }
      if (queries_are_columns_) continue;
      if (first < opening_) score_leading(block, scratch);
      for (std::size_t i = 0; i < stop - first; ++i) collect(together[i], false, scratch);
    }
  }

  float score(std::size_t row, std::size_t column, const Scratch& scratch) const {
    const double lengths =
        scratch.lengths[row % kBlock] * packed_[column / kBlock].lengths[column % kBlock];
    return floats_.cosine(row_of(rows_, row), row_of(columns_, column), rows_.dim, lengths);
  }

  // Scores each query's likeliest neighbours in the opening tiles, and strikes them out there.
  void score_leading(std::size_t block, Scratch& scratch) {
    constexpr float kStruck = -std::numeric_limits<float>::infinity();
    const std::size_t width = block_of(columns_, opening_ - 1).count;
    const std::lock_guard held(locks_[block]);
    for (std::size_t r = 0; r < block_of(rows_, block).count; ++r) {
      const std::size_t query = block * kBlock + r;
      float* const row = scratch.tiles.data() + r * kBlock;
      std::fill_n(row + (opening_ - 1) * kTile + width, kBlock - width, kStruck);
      if (symmetric_ && block < opening_) row[block * kTile + r] = kStruck;
      std::uint16_t columns[kBlock];
      float scores[kBlock];
      const std::size_t found = floats_.leading(row, opening_, best_.k(), columns);
      for (std::size_t i = 0; i < found; ++i) {
        row[columns[i] / kBlock * kTile + columns[i] % kBlock] = kStruck;
        scores[i] = score(query, columns[i], scratch);
      }
      for (std::size_t i = 0; i < found; ++i) best_.offer(query, columns[i], scores[i]);
    }
  }

  // Scores the tile's candidates for the queries along its rows or along its columns.
  void collect(Tile& tile, bool by_column, Scratch& scratch) {
    const std::size_t query_block = by_column ? tile.other : tile.block;
    const std::lock_guard held(locks_[query_block]);
    const float* floors = best_.floors(query_block * kBlock);
    const std::size_t found =
        floats_.reaching(tile.bounds, tile.units.count, block_of(columns_, tile.other).count,
                         floors, by_column, scratch.places);
    // Bytes cannot separate crowded vectors.
    if (found > kTooManyCandidates && !tile.is_tight) multiply_floats(tile);
    for (std::size_t i = 0; i < found; ++i) {
      const std::size_t r = scratch.places[i] / kBlock, c = scratch.places[i] % kBlock;
      const std::size_t row = tile.block * kBlock + r, column = tile.other * kBlock + c;
      if (tile.bounds[scratch.places[i]] < floors[by_column ? c : r]) continue;
      if (symmetric_ && row == column) continue;
      best_.offer(by_column ? column : row, by_column ? row : column, score(row, column, scratch));
    }
  }

  const bool symmetric_, queries_are_columns_;
  const Rows rows_, columns_;
  const std::size_t opening_, groups_;
  const FloatKernels& floats_ = floats();
  const ByteKernels* const bytes_;
  std::vector<Packed> packed_;
  std::vector<std::mutex> locks_;  // One for each block of queries.
  Best& best_;
};

}  // namespace

void nearest(Run& run, Rows queries, std::optional<Rows> corpus, std::size_t k,
             std::int64_t* indices, float* similarities) {
  if (corpus.value_or(queries).count > Best::kMostRows) {
    throw InputError("Neighbours can be found among at most 4,294,967,295 rows.");
  }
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
  const std::size_t step = ceil_div(kSortedAtOnce, k);
  parallel_for(run, ceil_div(queries.count, step), [&](std::size_t chunk, std::size_t) {
    for (std::size_t row = chunk * step; row < std::min((chunk + 1) * step, queries.count); ++row) {
      best.write(row, indices, similarities);
    }
  });
}

}  // namespace affectcore::cosine
