#include <algorithm>
#include <limits>

#include "bindings/bindings.hpp"
#include "graph/build.hpp"
#include "graph/cut.hpp"
#include "graph/product.hpp"

namespace affectcore::bindings {
namespace {

constexpr py::ssize_t kMostWords = std::numeric_limits<std::int32_t>::max();

template <class T>
bool all_within(const Array<T>& array, py::ssize_t low, py::ssize_t end) {
  if (array.size() == 0) return true;
  // Without an early exit, the loop vectorises.
  T least = *array.data(), most = least;
  std::for_each(array.data(), array.data() + array.size(),
                [&](T value) { least = std::min(least, value), most = std::max(most, value); });
  return low <= least && most < end;
}

// The checked arrays of a SciPy CSR matrix.
template <class Value>
struct Csr {
  explicit Csr(const py::object& matrix)
      : starts(matrix.attr("indptr")),
        columns(matrix.attr("indices")),
        values(matrix.attr("data")),
        height(starts.size() - 1),
        width(matrix.attr("shape").cast<py::tuple>()[1].cast<py::ssize_t>()) {
    require(width <= kMostWords, "A graph may have at most 2,147,483,647 nodes.");
    require(height >= 0 && starts.at(0) == 0 && starts.at(height) == columns.size() &&
                std::is_sorted(starts.data(), starts.data() + starts.size()) &&
                values.size() == columns.size() && all_within(columns, 0, width),
            "The sparse matrix is damaged: its indices do not fit its shape.");
  }

  graph::Sparse<Value> view() const {
    return {static_cast<std::size_t>(height), starts.data(), columns.data(), values.data()};
  }
  graph::Sparse<Value> square() const {
    require(height == width, "The graph must be a square matrix.");
    return view();
  }

  Array<std::int64_t> starts;
  Array<std::int32_t> columns;
  Array<Value> values;
  py::ssize_t height, width;
};

template <class Work>
auto unlocked(Work&& work) {
  py::gil_scoped_release released;
  return work();
}

template <class T>
Array<T> adopted(std::vector<T>& values) {
  auto* const kept = new std::vector<T>(std::move(values));
  const py::capsule owner(kept, [](void* held) { delete static_cast<std::vector<T>*>(held); });
  return Array<T>(static_cast<py::ssize_t>(kept->size()), kept->data(), owner);
}

py::tuple csr_arrays(graph::OwnedSparse matrix) {
  return py::make_tuple(adopted(matrix.values), adopted(matrix.columns), adopted(matrix.starts));
}

py::tuple symmetric_graph(const Array<std::int64_t>& neighbours, const Array<float>& similarities) {
  require(neighbours.ndim() == 2 && similarities.ndim() == 2 &&
              std::equal(neighbours.shape(), neighbours.shape() + 2, similarities.shape()),
          "Neighbours and similarities must be matrices of one shape.");
  const py::ssize_t words = neighbours.shape(0), listed = neighbours.shape(1);
  require(words <= kMostWords && all_within(neighbours, -1, words),
          "A neighbour's index is out of range.");
  return csr_arrays(unlocked([&] {
    return graph::symmetric_graph(neighbours.data(), similarities.data(), words, listed);
  }));
}

Array<double> signed_weights(const py::object& similarities, const Array<double>& row_scores,
                             const Array<double>& column_scores, double beta_plus,
                             double beta_minus) {
  const Csr<double> matrix(similarities);
  require(row_scores.size() == matrix.height && column_scores.size() == matrix.width,
          "Give one score for each word of the graph.");
  Array<double> weights(matrix.values.size());
  double* const into = weights.mutable_data();
  unlocked([&] {
    graph::signed_weights(matrix.view(), row_scores.data(), column_scores.data(), beta_plus,
                          beta_minus, into);
  });
  return weights;
}

py::tuple laplacian(const py::object& weights, bool normalized) {
  const Csr<double> matrix(weights);
  return csr_arrays(unlocked([&] { return graph::laplacian(matrix.square(), normalized); }));
}

Array<float> chebyshev_product(Run& run, const py::object& sparse, const Array<float>& coefficients,
                               const Array<float>& block) {
  const Csr<float> matrix(sparse);
  require(coefficients.size() > 0, "A polynomial needs a coefficient.");
  require(block.ndim() == 2 && block.shape(0) == matrix.width,
          "The block must have a row for each column of the matrix.");
  const py::ssize_t width = block.shape(1), terms = coefficients.size();
  Array<float> result({matrix.height, width});
  float* const into = result.mutable_data();
  unlocked([&] {
    graph::chebyshev_product(run, matrix.square(), coefficients.data(), terms, block.data(), width,
                             into);
  });
  return result;
}

std::size_t checked_clusters(const Array<std::int64_t>& labels, py::ssize_t words) {
  require(labels.size() == words && all_within(labels, 0, words),
          "Give one label for each word of the graph, counting from 0.");
  return words == 0 ? 0 : 1 + *std::max_element(labels.data(), labels.data() + words);
}

double signed_cut(const py::object& weights, const Array<std::int64_t>& labels) {
  const Csr<double> matrix(weights);
  const std::size_t clusters = checked_clusters(labels, matrix.height);
  return unlocked([&] { return graph::signed_cut(matrix.square(), labels.data(), clusters); });
}

Array<std::int64_t> lower_cut(Run& run, const py::object& weights,
                              const Array<std::int64_t>& labels) {
  const Csr<double> matrix(weights);
  const std::size_t clusters = checked_clusters(labels, matrix.height);
  Array<std::int64_t> result(labels.size(), labels.data());
  std::int64_t* const into = result.mutable_data();
  unlocked([&] { graph::lower_cut(run, matrix.square(), into, clusters); });
  return result;
}

}  // namespace

void register_graph(py::module_ module) {
  module.def("symmetric_graph", &symmetric_graph);
  module.def("signed_weights", &signed_weights);
  module.def("is_tidy", [](const py::object& weights) {
    return graph::is_tidy(Csr<double>(weights).square());
  });
  module.def("laplacian", &laplacian);
  module.def("chebyshev_product", &chebyshev_product);
  module.def("signed_cut", &signed_cut);
  module.def("lower_cut", &lower_cut);
}

}  // namespace affectcore::bindings
