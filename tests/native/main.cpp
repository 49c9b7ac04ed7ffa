// Usage: check [the instruction set that the dispatcher must choose]
#include <cstdio>

#include "check.hpp"
#include "simd/dispatch.hpp"

int main(int count, char** arguments) {
  using namespace affectcore;
  const std::string chosen = simd::name(simd::active());
  if (count > 1 && chosen != arguments[1]) {
    std::printf("The dispatcher chose %s, not %s.\n", chosen.c_str(), arguments[1]);
    return 1;
  }
  int failures = 0;
  for (const check::Check& check : check::Check::all()) {
    for (const std::size_t threads : {1, 3}) {
      try {
        Run run(threads, [](double) {});
        check.body(run);
      } catch (const std::exception& error) {
        std::printf("FAILED %s, %zu threads: %s\n", check.name, threads, error.what());
        ++failures;
      }
    }
  }
  std::printf("%s: %zu checks, %d failures\n", chosen.c_str(), check::Check::all().size(),
              failures);
  return failures > 0;
}
