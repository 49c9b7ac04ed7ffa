#include "vectors/parser.hpp"

#include <string>

#include "errors.hpp"
#include "vectors/fields.hpp"
#include "vectors/limits.hpp"

namespace affectcore::vectors {

RowState state_of(const float* row, std::size_t dimension) {
  const std::int32_t largest = AFFECTCORE_DISPATCH(largest_magnitude)(row, dimension);
  if (largest >= 0x7F800000) return RowState::not_finite;
  return largest == 0 ? RowState::zero : RowState::usable;
}

Parser::Parser(std::size_t dimension) : dimension_(dimension) {
  if (dimension == 0 || dimension > kMaxDimension) {
    throw InputError("its vectors have " + std::to_string(dimension) +
                     " dimensions; the limits are 1 and " + std::to_string(kMaxDimension) + ".");
  }
}

void Parser::for_each(std::size_t count, Run& run,
                      const std::function<void(std::size_t)>& work) const {
  constexpr std::size_t kValuesPerTask = 32'768;
  const std::size_t step = ceil_div(kValuesPerTask, dimension_);
  const std::size_t tasks = ceil_div(count, step);
  const std::size_t lanes = std::clamp<std::size_t>(tasks / 4, 1, run.threads());
  const std::size_t per_lane = ceil_div(tasks, lanes);
  try {
    parallel_for(run, per_lane * lanes, [&](std::size_t turn, std::size_t) {
      // Threads work far apart, or they would wait for the same fresh pages of the matrix.
      const std::size_t task = turn % lanes * per_lane + turn / lanes;
      const std::size_t stop = std::min(count, (task + 1) * step);
      for (std::size_t item = task * step; item < stop; ++item) work(item);
    });
  } catch (const InputError&) {
    for (std::size_t item = 0; item < count; ++item) work(item);
    throw;
  }
}

void Parser::read(const std::int64_t* chosen, std::size_t count, float* matrix, RowState* states,
                  Run& run) const {
  for_each(count, run, [&](std::size_t item) {
    float* const row = matrix + item * dimension_;
    read_row(records_.at(static_cast<std::size_t>(chosen[item])), row);
    states[item] = state_of(row, dimension_);
  });
}

}  // namespace affectcore::vectors
