#pragma once

#include <stdexcept>

namespace affectcore {

// A fault in what the user gave us. Python sees it as affectcore.InputError.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace affectcore
