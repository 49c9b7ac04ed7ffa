#pragma once

#include <cstdint>
#include <optional>

#include "cosine/tile.hpp"
#include "parallel.hpp"

namespace affectcore::cosine {

// Fills the a.count x b.count matrix `out`; without `b`, a against itself. Zero vectors give 0.
void similarity(Run& run, Rows a, std::optional<Rows> b, float* out);

// Writes each row minus `centre`, at unit length; a row that equals it becomes zero.
void directions(Run& run, Rows rows, const float* centre, float* out);

// Fills k indices and similarities per query, best first and ties by index. Without a corpus, the
// neighbours are the other queries. Zero vectors have and are no neighbours: gaps are -1 and NaN.
void nearest(Run& run, Rows queries, std::optional<Rows> corpus, std::size_t k,
             std::int64_t* indices, float* similarities);

}  // namespace affectcore::cosine
