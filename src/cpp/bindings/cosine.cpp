#include "cosine/cosine.hpp"

#include <pybind11/stl.h>

#include "bindings/bindings.hpp"
#include "cosine/kernel_sums.hpp"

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

Matrix directions(const Matrix& vectors, const Matrix& centre, Run& run) {
  const Rows rows = rows_of(vectors);
  require(centre.size() == vectors.shape(1), "The centre must have the vectors' dimensions.");
  Matrix result({rows.count, rows.dim});
  float* out = result.mutable_data();
  {
    py::gil_scoped_release released;
    cosine::directions(run, rows, centre.data(), out);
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

// A row of values, perhaps of none, for each of `points`.
Rows values_for(std::size_t points, const Matrix& matrix) {
  require(matrix.ndim() == 2 && static_cast<std::size_t>(matrix.shape(0)) == points,
          "The process's arrays must have a row for each point.");
  return {matrix.data(), points, static_cast<std::size_t>(matrix.shape(1))};
}

Array<std::int16_t> store_cosines(const Matrix& vectors, Run& run) {
  const Rows rows = rows_of(vectors);
  Array<std::int16_t> stored(static_cast<py::ssize_t>(cosine::stored_size(rows.count)));
  std::int16_t* out = stored.mutable_data();
  {
    py::gil_scoped_release released;
    cosine::store_cosines(run, rows, out);
  }
  return stored;
}

Matrix kernel_product(const std::vector<std::pair<Array<std::int16_t>, float>>& given,
                      const Matrix& coordinates, const Matrix& weights,
                      const Array<std::uint8_t>& roles, Run& run) {
  const Rows columns = rows_of(weights), places = values_for(columns.count, coordinates);
  require(static_cast<std::size_t>(roles.size()) == columns.count, "Each point needs a role.");
  std::vector<cosine::StoredView> views;
  for (const auto& [stored, gamma] : given) {
    require(static_cast<std::size_t>(stored.size()) == cosine::stored_size(columns.count),
            "The stored cosines are those of other points.");
    views.push_back({stored.data(), gamma});
  }
  Matrix sums({columns.count, columns.dim});
  float* out = sums.mutable_data();
  {
    py::gil_scoped_release released;
    cosine::kernel_product(run, views, places, columns, roles.data(), out);
  }
  return sums;
}

py::tuple predict(const Matrix& queries, const Matrix& offsets, const Matrix& points, float gamma,
                  const Matrix& first_weights, const Matrix& coordinates,
                  const Matrix& second_weights, const Matrix& members, float mass_power, Run& run) {
  const Rows fitted = rows_of(points), asked = rows_of(queries);
  const Rows shifts = values_for(asked.count, offsets);
  const cosine::TwoStages model{fitted,
                                gamma,
                                values_for(fitted.count, first_weights),
                                values_for(fitted.count, coordinates),
                                values_for(fitted.count, second_weights),
                                values_for(fitted.count, members),
                                mass_power};
  require(asked.dim == fitted.dim && model.first_weights.dim == shifts.dim &&
              model.coordinates.dim == shifts.dim && model.members.dim <= 1,
          "The process's arrays do not fit together.");
  Matrix sums({asked.count, model.second_weights.dim}), masses({asked.count, model.members.dim});
  float *sums_out = sums.mutable_data(), *masses_out = masses.mutable_data();
  {
    py::gil_scoped_release released;
    cosine::predict(run, model, asked, shifts, sums_out, masses_out);
  }
  return py::make_tuple(sums, masses);
}

}  // namespace

void register_cosine(py::module_ module) {
  module.def("similarity", &similarity);
  module.def("directions", &directions);
  module.def("nearest", &nearest);
  module.def("store_cosines", &store_cosines);
  module.def("kernel_product", &kernel_product);
  module.def("predict", &predict);
}

}  // namespace affectcore::bindings
