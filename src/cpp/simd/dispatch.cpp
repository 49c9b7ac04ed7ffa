#include "simd/dispatch.hpp"

#include <cstdlib>
#include <string>

#include "errors.hpp"

namespace affectcore::simd {
namespace {

Isa requested() {
  const char* wanted = std::getenv("AFFECTCORE_SIMD");
  if (wanted == nullptr || *wanted == '\0') return best_supported();
  std::string choices;
  for (int level = 0; level <= static_cast<int>(best_supported()); ++level) {
    const std::string choice = name(static_cast<Isa>(level));
    if (choice == wanted) return static_cast<Isa>(level);
    choices += (level ? ", " : "") + choice;
  }
  throw InputError("AFFECTCORE_SIMD is '" + std::string(wanted) + "'; this processor runs " +
                   choices + ".");
}

}  // namespace

Isa best_supported() {
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return Isa::baseline;
  }
  const bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vnni");
  return wide ? Isa::avx512 : Isa::avx2;
#else
  return Isa::baseline;
#endif
}

Isa active() {
  static const Isa chosen = requested();
  return chosen;
}

const char* name(Isa isa) {
  static const char* const names[] = {"baseline", "avx2", "avx512"};
  return names[static_cast<int>(isa)];
}

}  // namespace affectcore::simd
