#include "check.hpp"
#include "errors.hpp"

namespace affectcore::check {
namespace {

const Check covering("every chunk runs once", [](Run& run) {
  std::vector<size_t> visits(5000), by_worker(run.threads());
  parallel_for(run, visits.size(), [&](size_t chunk, size_t worker) {
    ++visits[chunk];
    ++by_worker.at(worker);
  });
  expect(visits == std::vector<size_t>(5000, 1), "a chunk was skipped or repeated");
});

const Check failing("a chunk's error reaches the caller", [](Run& run) {
  try {
    parallel_for(run, 5000, [](size_t chunk, size_t) {
      if (chunk >= 2500) throw InputError("bad chunk");
    });
  } catch (const InputError&) {
    return;
  }
  expect(false, "the error was lost");
});

}  // namespace
}  // namespace affectcore::check
