// Far above any real file, so that a damaged one is refused before it fills the memory.
#pragma once

#include <cstddef>

namespace affectcore::vectors {

constexpr std::size_t kMaxDimension = 100'000;
constexpr std::size_t kMaxWordBytes = 10'000;
constexpr std::size_t kMaxRowBytes = std::size_t{4} << 20;

}  // namespace affectcore::vectors
