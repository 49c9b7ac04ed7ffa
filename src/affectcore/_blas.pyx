# cython: language_level=3, boundscheck=False, wraparound=False
"""SciPy's BLAS and LAPACK: as the capsule `routines` for the C++ core, and without the GIL, which
SciPy's own wrappers keep, for our threads. Matrices are symmetric, and are overwritten.
"""

import numpy as np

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


def invert_definite(float[:, ::1] matrix):
    cdef int size = matrix.shape[0], failed = 0
    cdef Py_ssize_t row, column
    with nogil:
        cython_lapack.spotrf("L", &size, &matrix[0, 0], &size, &failed)
        if not failed:
            cython_lapack.spotri("L", &size, &matrix[0, 0], &size, &failed)
        for row in range(size):
            for column in range(row):
                matrix[row, column] = matrix[column, row]
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return matrix.base


def eigenpairs(float[:, ::1] matrix):
    cdef int size = matrix.shape[0], failed = 0
    cdef int floats = 1 + 64 * size + 2 * size * size, ints = 3 + 5 * size
    cdef float[::1] values = np.empty(size, np.float32), work = np.empty(floats, np.float32)
    cdef int[::1] places = np.empty(ints, np.intc)
    with nogil:
        cython_lapack.ssyevd("V", "L", &size, &matrix[0, 0], &size, &values[0],
                             &work[0], &floats, &places[0], &ints, &failed)
    if failed:
        raise np.linalg.LinAlgError("The eigenvalues did not converge.")
    return values.base, matrix.base.T
