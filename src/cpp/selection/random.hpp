// SplitMix64. The standard library's distributions differ between systems; a seed's stimuli must
// not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace affectcore::selection {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  // For an end below 2^32.
  std::size_t below(std::size_t end) { return ((bits() >> 32) * end) >> 32; }

  double uniform() {
    return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53;
  }

  template <class T>
  void shuffle(T* values, std::size_t count) {
    for (; count > 1; --count) std::swap(values[count - 1], values[below(count)]);
  }
  template <class T>
  void shuffle(std::vector<T>& values) {
    shuffle(values.data(), values.size());
  }

 private:
  std::uint64_t state_;
};

}  // namespace affectcore::selection
