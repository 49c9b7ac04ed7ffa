#include "bindings/bindings.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace affectcore::bindings;
  register_runtime(module);
  register_vectors(module.def_submodule("vectors"));
  register_cosine(module.def_submodule("cosine"));
  register_graph(module.def_submodule("graph"));
  register_selection(module.def_submodule("selection"));
  register_stepwise(module.def_submodule("stepwise"));
  register_tables(module.def_submodule("tables"));
  register_text(module.def_submodule("text"));
}
