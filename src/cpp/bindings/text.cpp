#include "bindings/bindings.hpp"

namespace affectcore::bindings {

void register_text(py::module_) {}

}  // namespace affectcore::bindings
