#include "bindings/bindings.hpp"

namespace affectcore::bindings {

void register_stepwise(py::module_) {}

}  // namespace affectcore::bindings
