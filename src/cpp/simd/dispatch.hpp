// Chooses, once per process, among the builds of each *.simd.cpp file.
//
// A header declares a kernel with AFFECTCORE_KERNEL(signature). Its *.simd.cpp defines it inside
// namespace AFFECTCORE_ISA, and callers get the best build from AFFECTCORE_DISPATCH(name).
// Those files must not use inline or template code that other files share, the STL included: the
// linker may keep their copy, with instructions that this processor lacks.
#pragma once

namespace affectcore::simd {

// In rising order. The baseline is SSE2 on x86-64 and NEON on Arm.
enum class Isa { baseline, avx2, avx512 };

Isa best_supported();
// The best supported set, unless AFFECTCORE_SIMD names a lower one.
Isa active();
const char* name(Isa isa);

}  // namespace affectcore::simd

#if defined(__x86_64__)
#define AFFECTCORE_KERNEL(...) \
  namespace baseline {         \
  __VA_ARGS__;                 \
  }                            \
  namespace avx2 {             \
  __VA_ARGS__;                 \
  }                            \
  namespace avx512 {           \
  __VA_ARGS__;                 \
  }
#define AFFECTCORE_DISPATCH(kernel)                                                 \
  (::affectcore::simd::active() == ::affectcore::simd::Isa::avx512 ? avx512::kernel \
   : ::affectcore::simd::active() == ::affectcore::simd::Isa::avx2 ? avx2::kernel   \
                                                                   : baseline::kernel)
#else
#define AFFECTCORE_KERNEL(...) \
  namespace baseline {         \
  __VA_ARGS__;                 \
  }
#define AFFECTCORE_DISPATCH(kernel) (baseline::kernel)
#endif
