#include "bindings/bindings.hpp"

namespace affectcore::bindings {

void register_cosine(py::module_) {}

}  // namespace affectcore::bindings
