cmake_minimum_required(VERSION 3.20...4.0)
project(affectcore LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Threads REQUIRED)
add_library(options INTERFACE)
target_include_directories(options INTERFACE src/cpp)
target_compile_options(options INTERFACE -Wall -Wextra -Wshadow -fno-math-errno)
target_link_libraries(options INTERFACE Threads::Threads)

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/cpp/*.cpp)
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS src/cpp/*.simd.cpp)
file(GLOB binding_sources CONFIGURE_DEPENDS src/cpp/bindings/*.cpp)
list(REMOVE_ITEM kernel_sources ${simd_sources} ${binding_sources})

add_library(kernels STATIC ${kernel_sources})
target_link_libraries(kernels PUBLIC options)

# Each *.simd.cpp is compiled once per instruction set; simd/dispatch.hpp chooses at run time.
function(add_instruction_set name)
  add_library(simd_${name} OBJECT ${simd_sources})
  target_compile_definitions(simd_${name} PRIVATE AFFECTCORE_ISA=${name})
  target_compile_options(simd_${name} PRIVATE -ffp-contract=fast ${ARGN})
  target_link_libraries(simd_${name} PRIVATE options)
  target_sources(kernels PRIVATE $<TARGET_OBJECTS:simd_${name}>)
endfunction()

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" AFFECTCORE_X86)
add_instruction_set(baseline)
if(AFFECTCORE_X86)
  set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  add_instruction_set(avx2 ${avx2_flags})
  add_instruction_set(avx512 ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni)
endif()

option(AFFECTCORE_NATIVE_CHECK "Build the Python-free kernel check instead of the modules" OFF)
if(AFFECTCORE_NATIVE_CHECK)
  add_subdirectory(tests/native)
  return()
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
pybind11_add_module(_core NO_EXTRAS ${binding_sources})
target_link_libraries(_core PRIVATE kernels)

set(bridge ${CMAKE_CURRENT_SOURCE_DIR}/src/affectcore/_blas.pyx)
add_custom_command(
  OUTPUT _blas.cpp
  COMMAND Python::Interpreter -m cython --cplus ${bridge} -o _blas.cpp
  DEPENDS ${bridge}
  VERBATIM)
Python_add_library(_blas MODULE WITH_SOABI ${CMAKE_CURRENT_BINARY_DIR}/_blas.cpp)
target_include_directories(_blas PRIVATE src/cpp)

install(TARGETS _core _blas DESTINATION affectcore)
