// Runs every threaded or SIMD kernel against a plain reference, without Python, so that it can go
// under sanitizers and emulators. Each file adds the checks of one folder of src/cpp.
#pragma once

#include <cmath>
#include <cstddef>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "parallel.hpp"

namespace affectcore::check {

using std::size_t;

// Define one at namespace scope to have it run, on one thread and on several.
struct Check {
  const char* name;
  void (*body)(Run&);

  Check(const char* title, void (*function)(Run&)) : name(title), body(function) {
    all().push_back(*this);
  }

  static std::vector<Check>& all() {
    static std::vector<Check> checks;
    return checks;
  }
};

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

inline void expect_near(double value, double expected, double tolerance, const char* what) {
  if (std::abs(value - expected) <= tolerance) return;
  throw std::logic_error(std::string(what) + " is " + std::to_string(value) + ", not " +
                         std::to_string(expected));
}

// Uniform on [-1, 1), and the same with every standard library.
template <class T>
std::vector<T> random_values(size_t count, unsigned seed) {
  std::mt19937 bits(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(static_cast<double>(bits()) / (1u << 31) - 1);
  return values;
}

}  // namespace affectcore::check
