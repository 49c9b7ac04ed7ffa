#include "cosine/cosine.hpp"

#include <pybind11/stl.h>

#include "bindings/bindings.hpp"

namespace affectcore::bindings {
namespace {

using cosine::Rows;
using Matrix = Array<float>;

Rows rows_of(const Matrix& matrix) {
  require(matrix.ndim() == 2 && matrix.shape(1) > 0, "Vectors must be rows of at least one value.");
  return {matrix.data(), static_cast<std::size_t>(matrix.shape(0)),
          static_cast<std::size_t>(matrix.shape(1))};
}

std::optional<Rows> rows_matching(const std::optional<Matrix>& matrix, Rows other) {
  if (!matrix) return std::nullopt;
  const Rows rows = rows_of(*matrix);
  if (rows.dim != other.dim) {
    throw InputError("The two sets of vectors have " + std::to_string(other.dim) + " and " +
                     std::to_string(rows.dim) + " dimensions; they must have the same.");
  }
  return rows;
}

Matrix similarity(const Matrix& a, const std::optional<Matrix>& b, Run& run) {
  const Rows first = rows_of(a);
  const auto second = rows_matching(b, first);
  Matrix result({first.count, second.value_or(first).count});
  float* out = result.mutable_data();
  {
    py::gil_scoped_release released;
    cosine::similarity(run, first, second, out);
  }
  return result;
}

py::tuple nearest(const Matrix& queries, const std::optional<Matrix>& corpus, std::size_t k,
                  Run& run) {
  require(k > 0, "k must be at least 1.");
  const Rows first = rows_of(queries);
  const auto second = rows_matching(corpus, first);
  Array<std::int64_t> indices({first.count, k});
  Matrix similarities({first.count, k});
  std::int64_t* indices_out = indices.mutable_data();
  float* similarities_out = similarities.mutable_data();
  {
    py::gil_scoped_release released;
    cosine::nearest(run, first, second, k, indices_out, similarities_out);
  }
  return py::make_tuple(indices, similarities);
}

}  // namespace

void register_cosine(py::module_ module) {
  module.def("similarity", &similarity);
  module.def("nearest", &nearest);
}

}  // namespace affectcore::bindings
