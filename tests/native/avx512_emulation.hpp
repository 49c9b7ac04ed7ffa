// Included ahead of the kernels, this runs the AVX-512 builds' logic on AVX2. The compiler splits
// their 64-byte vectors, SIMDe stands in for their intrinsics, and the dispatcher sees every
// feature.
#pragma once
#pragma GCC system_header

#ifdef AFFECTCORE_ISA
#include <immintrin.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

// Missing from SIMDe 0.7.
#undef _mm512_maskz_cvtepi16_epi32
#define _mm512_maskz_cvtepi16_epi32(mask, values) \
  simde_mm512_maskz_mov_epi32(mask, (__m512i) __builtin_convertvector((__v16hi)(values), __v16si))

#define __AVX512F__ 1
#define __AVX512BW__ 1
#define __AVX512DQ__ 1
#define __AVX512VL__ 1
#define __AVX512VNNI__ 1
#else
#define __builtin_cpu_supports(feature) 1
#endif
