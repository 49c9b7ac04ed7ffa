#include "stepwise/passes.hpp"

#include <cmath>
#include <type_traits>

namespace affectcore::stepwise {
namespace {

using std::size_t;

// Few enough that a block is still in the cache when BLAS reads it.
constexpr size_t kBlockRows = 256;
constexpr size_t kMostParts = 4;

template <class T>
void write_row(const Rows<T>& rows, size_t position, double* out) {
  const auto row = static_cast<size_t>(rows.chosen[position]);
  const double scale = out[0] = std::sqrt(rows.weights[row]);
  const T* x = rows.x + row * rows.terms;
  if constexpr (std::is_same_v<T, float>) {
    AFFECTCORE_DISPATCH(centre_floats)(x, rows.shift, scale, rows.terms, out + 1);
  } else {
    AFFECTCORE_DISPATCH(centre_doubles)(x, rows.shift, scale, rows.terms, out + 1);
  }
  for (size_t target = 0, column = rows.terms; target < rows.targets; ++target, ++column) {
    out[1 + column] = scale * (rows.y[row * rows.targets + target] - rows.shift[column]);
  }
}

// Calls absorb(block, its number of rows) for each row-major block of A.
template <class T, class Absorb>
void for_each_block(Run& run, const Rows<T>& rows, Absorb&& absorb) {
  std::vector<double> block(kBlockRows * rows.width());
  for (size_t first = 0; first < rows.count; first += kBlockRows) {
    const size_t height = std::min(kBlockRows, rows.count - first);
    for (size_t i = 0; i < height; ++i) write_row(rows, first + i, &block[i * rows.width()]);
    absorb(block.data(), static_cast<int>(height));
    run.poll(static_cast<double>(first + height) / static_cast<double>(rows.count));
  }
}

}  // namespace

template <class T>
void cross_products(Run& run, const Blas& blas, const Rows<T>& rows, double* out) {
  // The parts are added in order, and their number does not depend on the threads.
  const size_t cells = rows.width() * rows.width();
  const size_t parts = std::clamp<size_t>(rows.count / (3 * rows.width()) * 2, 1, kMostParts);
  std::vector<std::vector<double>> others(parts - 1);
  std::fill_n(out, cells, 0.0);
  parallel_for(run, parts, [&](size_t part, size_t worker) {
    if (part > 0) others[part - 1].resize(cells);
    double* sums = part > 0 ? others[part - 1].data() : out;
    Rows<T> share = rows;
    share.chosen += rows.count * part / parts;
    share.count = rows.count * (part + 1) / parts - rows.count * part / parts;
    int width = static_cast<int>(rows.width());
    char upper = 'U', plain = 'N';
    double one = 1;
    Run unobserved;
    for_each_block(worker == 0 ? run : unobserved, share, [&](double* block, int height) {
      blas.dsyrk(&upper, &plain, &width, &height, &one, block, &width, &one, sums, &width);
    });
  });
  for (const auto& sums : others) std::transform(out, out + cells, sums.data(), out, std::plus<>());
}

template <class T>
void householder_triangle(Run& run, const Blas& blas, const Rows<T>& rows, double* out) {
  std::fill_n(out, rows.width() * rows.width(), 0.0);
  int width = static_cast<int>(rows.width()), panel = std::min(width, 16), rectangular = 0, info;
  std::vector<double> columns(kBlockRows * rows.width());
  std::vector<double> reflectors(panel * rows.width()), work(reflectors.size());
  for_each_block(run, rows, [&](const double* block, int height) {
    for (int column = 0; column < width; ++column) {
      for (int i = 0; i < height; ++i) columns[column * height + i] = block[i * width + column];
    }
    blas.dtpqrt(&height, &width, &rectangular, &panel, out, &width, columns.data(), &height,
                reflectors.data(), &panel, work.data(), &info);
  });
}

template <class T>
void estimate(Run& run, const LinearModels& models, const T* x, size_t rows, double* out) {
  const size_t chunk_rows = ceil_div(1 << 20, models.terms * ceil_div(models.targets, 3));
  parallel_for(run, ceil_div(rows, chunk_rows), [&](size_t chunk, size_t) {
    const size_t first = chunk * chunk_rows, count = std::min(chunk_rows, rows - first);
    const T* from = x + first * models.terms;
    double* to = out + first * models.targets;
    if constexpr (std::is_same_v<T, float>) {
      AFFECTCORE_DISPATCH(estimate_floats)(models, from, count, to);
    } else {
      AFFECTCORE_DISPATCH(estimate_doubles)(models, from, count, to);
    }
  });
}

template void cross_products(Run&, const Blas&, const Rows<float>&, double*);
template void cross_products(Run&, const Blas&, const Rows<double>&, double*);
template void householder_triangle(Run&, const Blas&, const Rows<float>&, double*);
template void householder_triangle(Run&, const Blas&, const Rows<double>&, double*);
template void estimate(Run&, const LinearModels&, const float*, size_t, double*);
template void estimate(Run&, const LinearModels&, const double*, size_t, double*);

}  // namespace affectcore::stepwise
