#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include "errors.hpp"
#include "parallel.hpp"

namespace affectcore::bindings {

namespace py = pybind11;

// A C-ordered array; anything else is converted on the way in.
template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

inline void require(bool holds, const char* message) {
  if (!holds) throw InputError(message);
}

void register_runtime(py::module_ module);
void register_vectors(py::module_ module);
void register_cosine(py::module_ module);
void register_graph(py::module_ module);
void register_selection(py::module_ module);
void register_stepwise(py::module_ module);
void register_tables(py::module_ module);
void register_text(py::module_ module);

}  // namespace affectcore::bindings
