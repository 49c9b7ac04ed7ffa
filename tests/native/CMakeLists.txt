file(GLOB check_sources CONFIGURE_DEPENDS *.cpp)
add_executable(check ${check_sources})
target_link_libraries(check PRIVATE kernels)

option(AFFECTCORE_EMULATE_AVX512 "Run the AVX-512 builds on a processor that has only AVX2" OFF)
if(AFFECTCORE_EMULATE_AVX512)
  set(emulation -include ${CMAKE_CURRENT_SOURCE_DIR}/avx512_emulation.hpp)
  set_property(TARGET simd_avx512 PROPERTY COMPILE_OPTIONS
               -ffp-contract=fast -Wno-psabi ${avx2_flags} ${emulation})
  target_compile_options(kernels PRIVATE ${emulation})
endif()

# For a system whose Python is not at hand: the bindings compile against any Python's headers.
set(AFFECTCORE_BINDING_HEADERS "" CACHE STRING "Folders of Python's and pybind11's headers")
if(AFFECTCORE_BINDING_HEADERS)
  add_library(bindings OBJECT ${binding_sources})
  target_include_directories(bindings SYSTEM PRIVATE ${AFFECTCORE_BINDING_HEADERS})
  target_link_libraries(bindings PRIVATE options)
endif()
