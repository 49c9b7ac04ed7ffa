#include "bindings/bindings.hpp"
#include "simd/dispatch.hpp"

namespace affectcore::bindings {
namespace {

Run make_run(std::size_t threads, py::object report) {
  return Run(threads, [report = std::move(report)](double done) {
    py::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (!report.is_none()) report(done);
  });
}

py::list supported_instruction_sets() {
  py::list names;
  for (int level = 0; level <= static_cast<int>(simd::best_supported()); ++level) {
    names.append(simd::name(static_cast<simd::Isa>(level)));
  }
  return names;
}

void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    // A message may quote bytes from a damaged file.
    const auto message = py::bytes(error.what()).attr("decode")("utf-8", "backslashreplace");
    py::set_error(py::module_::import("affectcore._runtime.errors").attr("InputError"), message);
  }
}

}  // namespace

void register_runtime(py::module_ module) {
  py::register_local_exception_translator(translate);
  py::class_<Run>(module, "Run")
      .def(py::init(&make_run), py::arg("threads"), py::arg("report") = py::none())
      .def_property_readonly("threads", &Run::threads);
  module.def("instruction_set", [] { return simd::name(simd::active()); });
  module.def("supported_instruction_sets", &supported_instruction_sets);
}

}  // namespace affectcore::bindings
