// What each of 64 bytes is to the tokeniser's fast path, as a bit for each byte.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace affectcore::text {

struct Block {
  static constexpr std::size_t kBytes = 64;

  std::uint64_t alphanumerics, spaces, stops, apostrophes, capital_is;
  std::uint64_t doubles;  // The next byte is the same, but for case.
};

// Reads one byte past the block.
AFFECTCORE_KERNEL(Block classify(const char* from))

}  // namespace affectcore::text
