#include "bindings/bindings.hpp"

namespace affectcore::bindings {

void register_vectors(py::module_) {}

}  // namespace affectcore::bindings
