// Vectors cut into blocks and laid out for the tile kernels.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "cosine/tile.hpp"
#include "errors.hpp"
#include "parallel.hpp"

namespace affectcore::cosine {

// Zeroed values that start on a cache line, so that no vector load straddles two.
template <class T>
class Buffer {
 public:
  explicit Buffer(std::size_t size = 0) : values_(size + 64 / sizeof(T)) {}
  T* data() { return values_.data() + padding(); }
  const T* data() const { return values_.data() + padding(); }

 private:
  std::size_t padding() const {
    return (-reinterpret_cast<std::uintptr_t>(values_.data()) % 64) / sizeof(T);
  }
  std::vector<T> values_;
};

inline const FloatKernels& floats() { return AFFECTCORE_DISPATCH(float_kernels)(); }

inline std::size_t block_count(std::size_t rows) { return ceil_div(rows, kBlock); }

inline const float* row_of(Rows rows, std::size_t row) { return rows.data + row * rows.dim; }

inline Rows block_of(Rows rows, std::size_t block) {
  return {row_of(rows, block * kBlock), std::min(kBlock, rows.count - block * kBlock), rows.dim};
}

// Room for the padding that the kernels touch, without paying for a whole block on small inputs.
inline std::size_t padded(std::size_t rows) { return std::min(kBlock, ceil_div(rows, 96) * 96); }

// Writes the rows to `units` at unit length; zero vectors stay zero.
inline Rows normalized(Rows rows, float* units, double* lengths = nullptr) {
  const auto normalize = floats().normalize;
  for (std::size_t row = 0; row < rows.count; ++row) {
    const double length = normalize(row_of(rows, row), rows.dim, units + row * rows.dim);
    if (!(length >= 0))
      throw InputError("The vectors hold NaN or infinity. Remove those rows first.");
    if (lengths) lengths[row] = length;
  }
  return {units, rows.count, rows.dim};
}

// Interleaves rows of `dim` four-byte items, floats or groups of bytes, into panels.
inline void pack(const void* rows, std::size_t count, std::size_t dim, void* panels) {
  const std::size_t width = floats().panel_width;
  for (std::size_t row = 0; row < count; ++row) {
    const char* from = static_cast<const char*>(rows) + 4 * row * dim;
    char* to = static_cast<char*>(panels) + 4 * (row / width * width * dim + row % width);
    for (std::size_t i = 0; i < dim; ++i) std::memcpy(to + 4 * i * width, from + 4 * i, 4);
  }
}

inline Buffer<float> packed(Rows block) {
  Buffer<float> panels(padded(block.count) * block.dim);
  pack(block.data, block.count, block.dim, panels.data());
  return panels;
}

// A value for each thread, made when that thread first needs it.
template <class T>
class PerWorker {
 public:
  explicit PerWorker(const Run& run) : slots_(run.threads()) {}

  template <class... Arguments>
  T& get(std::size_t worker, const Arguments&... arguments) {
    if (!slots_[worker]) slots_[worker] = std::make_unique<T>(arguments...);
    return *slots_[worker];
  }

 private:
  std::vector<std::unique_ptr<T>> slots_;
};

// Tiles in a strip: few enough to keep Ctrl-C prompt.
inline std::size_t strip_length(std::size_t dim) { return std::max<std::size_t>(1, 30'000 / dim); }

// Calls work(row block, first column block, end column block, worker) over all tiles.
template <class Work>
void for_each_strip(Run& run, Rows rows, Rows columns, Work&& work) {
  const std::size_t row_blocks = block_count(rows.count), end = block_count(columns.count);
  const std::size_t length = strip_length(rows.dim);
  parallel_for(run, row_blocks * ceil_div(end, length), [&](std::size_t chunk, std::size_t worker) {
    const std::size_t first = chunk / row_blocks * length;
    work(chunk % row_blocks, first, std::min(first + length, end), worker);
  });
}

// Calls consume(row block, column block, tile of cosines), from several threads.
template <class Consume>
void for_each_tile(Run& run, Rows rows, Rows columns, bool upper_only, Consume&& consume) {
  const std::size_t block_size = padded(std::max(rows.count, columns.count)) * rows.dim;
  PerWorker<Buffer<float>> all_units(run), tiles(run);
  std::vector<Buffer<float>> panels(block_count(columns.count));
  parallel_for(run, panels.size(), [&](std::size_t block, std::size_t worker) {
    float* units = all_units.get(worker, block_size).data();
    panels[block] = packed(normalized(block_of(columns, block), units));
  });
  for_each_strip(run, rows, columns, [&](auto row, auto first, auto end, auto worker) {
    if (upper_only) first = std::max(first, row);
    if (first >= end) return;
    float* tile = tiles.get(worker, kTile).data();
    const Rows units = normalized(block_of(rows, row), all_units.get(worker, block_size).data());
    for (std::size_t column = first; column < end; ++column) {
      floats().multiply(units, panels[column].data(), block_of(columns, column).count, tile);
      consume(row, column, tile);
    }
  });
}

}  // namespace affectcore::cosine
