#include "bindings/bindings.hpp"

namespace affectcore::bindings {

void register_graph(py::module_) {}

}  // namespace affectcore::bindings
