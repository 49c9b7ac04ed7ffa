// Sparse matrices by compressed rows, as SciPy holds them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace affectcore::graph {

// Row r holds the entries from starts[r] up to starts[r + 1]. It owns nothing.
template <class Value>
struct Sparse {
  std::size_t rows;
  const std::int64_t* starts;
  const std::int32_t* columns;
  const Value* values;
};

}  // namespace affectcore::graph
