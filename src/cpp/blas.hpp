// The routines that C++ borrows from SciPy's BLAS and LAPACK, so that the package links none.
// affectcore/_blas.pyx fills the table. They may start threads: never call them from ours.
#pragma once

namespace affectcore {

struct Blas {
  void (*dsyrk)(char* uplo, char* trans, int* n, int* k, double* alpha, double* a, int* lda,
                double* beta, double* c, int* ldc);
  void (*dtpqrt)(int* m, int* n, int* l, int* nb, double* a, int* lda, double* b, int* ldb,
                 double* t, int* ldt, double* work, int* info);
};

constexpr const char* kBlasCapsule = "affectcore.Blas";

}  // namespace affectcore
