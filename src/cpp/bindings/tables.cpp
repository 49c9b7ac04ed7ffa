#include "bindings/bindings.hpp"
#include "tables/rows.hpp"

namespace affectcore::bindings {
namespace {

template <class T>
using Exactly = py::array_t<T, py::array::c_style>;

// The array's own memory, which stays alive as long as the caller's list of columns does.
template <class T>
const T* data_of(py::handle array, std::size_t least) {
  require(py::isinstance<Exactly<T>>(array), "A column has the wrong type or is not contiguous.");
  const auto typed = py::reinterpret_borrow<Exactly<T>>(array);
  require(static_cast<std::size_t>(typed.size()) >= least, "A column is too short.");
  return typed.data();
}

tables::Column as_column(py::handle given, std::size_t rows) {
  tables::Column column;
  if (py::isinstance<py::tuple>(given)) {
    const auto parts = py::reinterpret_borrow<py::tuple>(given);
    column.offsets = data_of<std::int64_t>(parts[0], rows + 1);
    require(column.offsets[0] >= 0 && std::is_sorted(column.offsets, column.offsets + rows + 1),
            "A column's offsets are out of order.");
    const auto size = static_cast<std::size_t>(column.offsets[rows]);
    column.text = reinterpret_cast<const char*>(data_of<std::uint8_t>(parts[1], size));
    column.formulas = data_of<bool>(parts[2], rows);
  } else if (py::isinstance<Exactly<float>>(given)) {
    column.floats = data_of<float>(given, rows);
  } else if (py::isinstance<Exactly<std::int64_t>>(given)) {
    column.integers = data_of<std::int64_t>(given, rows);
  } else {
    column.doubles = data_of<double>(given, rows);
  }
  return column;
}

py::object format_rows(const py::list& given, std::size_t rows, char separator) {
  std::vector<tables::Column> columns;
  for (const py::handle column : given) columns.push_back(as_column(column, rows));
  Exactly<std::uint8_t> room(static_cast<py::ssize_t>(tables::most_bytes(columns, rows)));
  char* const out = reinterpret_cast<char*>(room.mutable_data());
  const char* end;
  {
    py::gil_scoped_release unlocked;
    end = tables::format_rows(columns, rows, separator, out);
  }
  return py::memoryview(room)[py::slice(0, end - out, 1)];
}

}  // namespace

void register_tables(py::module_ module) {
  module.def("format_rows", &format_rows, py::arg("columns"), py::arg("rows"),
             py::arg("separator"));
}

}  // namespace affectcore::bindings
