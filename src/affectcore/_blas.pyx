# cython: language_level=3
"""Hands SciPy's BLAS and LAPACK to the C++ core, as the capsule `routines`."""

from cpython.pycapsule cimport PyCapsule_New
from scipy.linalg cimport cython_blas, cython_lapack


cdef extern from "blas.hpp" namespace "affectcore" nogil:
    const char* kBlasCapsule

    cdef cppclass Blas:
        void (*dsyrk)(char*, char*, int*, int*, double*, double*, int*, double*, double*,
                      int*) noexcept
        void (*dtpqrt)(int*, int*, int*, int*, double*, int*, double*, int*, double*, int*,
                       double*, int*) noexcept


cdef Blas table
table.dsyrk = cython_blas.dsyrk
table.dtpqrt = cython_lapack.dtpqrt

routines = PyCapsule_New(&table, kBlasCapsule, NULL)
