#include <pybind11/stl.h>

#include <optional>
#include <string>
#include <tuple>

#include "bindings/bindings.hpp"
#include "stepwise/passes.hpp"
#include "stepwise/search.hpp"

namespace affectcore::bindings {
namespace {

using namespace stepwise;
using std::size_t;

size_t extent(const py::array& array, int axis) { return static_cast<size_t>(array.shape(axis)); }

// Calls work with x as float32 if it is that already, and otherwise as float64.
template <class Work>
auto with_precision(const py::array& x, Work&& work) {
  require(x.ndim() == 2 && x.shape(1) > 0, "X must be a matrix with at least one column.");
  return py::isinstance<py::array_t<float>>(x) ? work(Array<float>(x)) : work(Array<double>(x));
}

template <class T>
Rows<T> rows_of(const Array<T>& x, const Array<double>& y, const Array<double>& weights,
                const Array<double>& shift, const Array<std::int64_t>& chosen) {
  require(y.ndim() == 2 && y.shape(0) == x.shape(0) && weights.size() == x.shape(0),
          "X, y and the weights must have the same rows.");
  require(shift.size() == x.shape(1) + y.shape(1), "Every column needs a shift.");
  require(std::all_of(chosen.data(), chosen.data() + chosen.size(),
                      [&](std::int64_t row) { return row >= 0 && row < x.shape(0); }),
          "A chosen row is out of range.");
  return {x.data(),      y.data(),          weights.data(), shift.data(),
          chosen.data(), extent(chosen, 0), extent(x, 1),   extent(y, 1)};
}

template <bool kHouseholder>
py::array summarise(Run& run, const py::capsule& routines, const py::array& any_x,
                    const Array<double>& y, const Array<double>& weights,
                    const Array<double>& shift, const Array<std::int64_t>& chosen) {
  const auto* blas = static_cast<const Blas*>(PyCapsule_GetPointer(routines.ptr(), kBlasCapsule));
  if (blas == nullptr) throw py::error_already_set();
  return with_precision(any_x, [&](const auto& x) {
    const auto rows = rows_of(x, y, weights, shift, chosen);
    py::array_t<double, py::array::f_style> summary({rows.width(), rows.width()});
    double* out = summary.mutable_data();
    {
      py::gil_scoped_release unlocked;
      kHouseholder ? householder_triangle(run, *blas, rows, out)
                   : cross_products(run, *blas, rows, out);
    }
    return summary;
  });
}

py::array estimates_of(Run& run, const py::array& any_x, const Array<double>& coefficients,
                       const Array<double>& intercepts) {
  return with_precision(any_x, [&](const auto& x) {
    require(coefficients.ndim() == 2 && coefficients.shape(1) == x.shape(1) &&
                coefficients.shape(0) == intercepts.size() && intercepts.size() > 0,
            "The coefficients do not match the columns of X.");
    const LinearModels models{coefficients.data(), intercepts.data(), extent(coefficients, 0),
                              extent(x, 1)};
    const size_t rows = extent(x, 0);
    Array<double> estimates({rows, models.targets});
    double* out = estimates.mutable_data();
    {
      py::gil_scoped_release unlocked;
      estimate(run, models, x.data(), rows, out);
    }
    return estimates;
  });
}

Direction direction_named(const std::string& name) {
  if (name == "backward-forward") return Direction::backward_forward;
  if (name == "backward") return Direction::backward;
  if (name == "forward") return Direction::forward;
  if (name == "both") return Direction::both;
  throw InputError("direction is '" + name +
                   "'; it must be backward-forward, backward, forward or both.");
}

std::vector<Selection> selections_of(Run& run, const Array<double>& x, const Array<double>& targets,
                                     const Array<double>& leftovers, const Array<double>& norms,
                                     const std::string& direction, double observations,
                                     double penalty) {
  require(x.ndim() == 2 && targets.ndim() == 2 && targets.shape(1) == x.shape(0) &&
              leftovers.size() == targets.shape(0) && norms.size() == x.shape(1),
          "The parts of the problem do not match.");
  const size_t rows = extent(x, 0), terms = extent(x, 1);
  std::vector<Problem> problems;
  for (size_t target = 0; target < extent(targets, 0); ++target) {
    problems.push_back({x.data(), targets.data() + target * rows, norms.data(),
                        leftovers.data()[target], rows, terms});
  }
  py::gil_scoped_release unlocked;
  return stepwise::select(run, problems, direction_named(direction), {observations, penalty});
}

auto path_of(const Selection& selection) {
  static const char* const actions[] = {"start", "drop", "add"};
  std::vector<std::tuple<const char*, std::optional<size_t>, double>> path;
  for (const Step& step : selection.path) {
    const auto term = step.action == Step::start ? std::nullopt : std::optional(step.term);
    path.emplace_back(actions[step.action], term, step.aic);
  }
  return path;
}

}  // namespace

void register_stepwise(py::module_ module) {
  py::class_<Selection>(module, "Selection")
      .def_readonly("terms", &Selection::terms)
      .def_readonly("coefficients", &Selection::coefficients)
      .def_property_readonly("path", &path_of);
  module.def("cross_products", &summarise<false>);
  module.def("householder_triangle", &summarise<true>);
  module.def("select", &selections_of);
  module.def("estimate", &estimates_of);
}

}  // namespace affectcore::bindings
