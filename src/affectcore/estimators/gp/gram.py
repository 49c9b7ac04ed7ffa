"""Products with, and solves against, the kernel matrix of a set of points."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import linalg

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Floats, Indices, Mask
from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import task
from affectcore._runtime.resources import new_run, require_memory
from affectcore._runtime.threads import threaded
from affectcore.estimators.gp.points import Points
from affectcore.numerics.similarity import cosine_similarity
from affectcore.numerics.tall_products import in_bands, symmetric_inner

# A pass over the matrix costs n squared, so more points repay a better preconditioner.
_POINTS_PER_LANDMARK, _LANDMARKS = 36, (192, 768)
# A residual of this share of the noise's SD leaves held-out r unchanged to three decimals.
_TOLERANCE = 0.07
_MOST_ITERATIONS = 500


class Kernel(NamedTuple):
    """exp(sum of gamma (cosine - 1) - |coordinates - coordinates'|^2) + evidence . evidence'"""

    gammas: Floats
    coordinates: Float32s


class Gram:
    """The cosines among `points`, kept for any number of kernels, norms and folds."""

    def __init__(self, points: Points) -> None:
        require_memory(
            len(points.widths) * len(points) ** 2,
            f"A Gaussian process on {len(points):,} ratings",
            "Use --method ridge, or GPRegressor with a lower max_exact.",
        )
        self.points, self._evidence = points, points.evidence.astype(float)
        with task("Comparing the rated words") as report:
            self._stored = [_core.cosine.store_cosines(v, new_run(report)) for v in points.views]
        count = min(np.clip(len(points) // _POINTS_PER_LANDMARK, *_LANDMARKS), len(points))
        self._landmarks = np.random.default_rng(0).choice(len(points), count, replace=False)
        self._to_landmarks = [cosine_similarity(v, v[self._landmarks]) - 1 for v in points.views]

    def plain(self, gammas: Floats) -> Kernel:
        return Kernel(gammas, np.empty((len(self.points), 0), np.float32))

    def among_others(self, kernel: Kernel, weights: Floats) -> Floats:
        """The exponential part of the kernel matrix, without its diagonal, times `weights`."""
        views = list(zip(self._stored, kernel.gammas.tolist(), strict=True))
        sums = _core.cosine.kernel_product(
            views, kernel.coordinates, weights.astype(np.float32), new_run()
        )
        return np.asarray(sums, dtype=np.float64)

    def product(self, kernel: Kernel, weights: Floats) -> Floats:
        """The kernel matrix times `weights`."""
        evidence = self._evidence
        linear: Floats = evidence @ (evidence.T @ weights)
        return self.among_others(kernel, weights) + linear + weights

    def solve(
        self, kernel: Kernel, noise: Floats, targets: Floats, given: Mask, finer: float = 1
    ) -> Floats:
        """(K + noise)^-1 targets, each column on its `given` rows alone. Others get zero."""

        def product(weights: Floats) -> Floats:
            return (self.product(kernel, weights) + noise * weights) * given

        levels = np.sum(noise, axis=0, where=given) / np.maximum(given.sum(axis=0), 1)
        tolerances = _TOLERANCE / finer * np.sqrt(np.minimum(levels, 0.5))
        precondition = self._preconditioner(kernel, levels, given)
        return _conjugate_gradients(product, precondition, targets * given, tolerances)

    def _sketch(self, kernel: Kernel) -> Float32s:
        """Rows whose dot products approximate the kernel, by Nystrom's method."""
        places, landmarks = kernel.coordinates, self._landmarks
        squares = np.sum(places**2, axis=1, keepdims=True)
        ones = np.ones_like(squares)
        left = np.hstack([2 * places, -squares, -ones])
        right = np.hstack([places, ones, squares])[landmarks].T

        def columns(band: slice | Indices) -> Float32s:
            exponent: Float32s = left[band] @ right
            for gamma, cosines in zip(kernel.gammas.tolist(), self._to_landmarks, strict=True):
                exponent += gamma * cosines[band]
            return np.exp(np.maximum(exponent, -30, out=exponent), out=exponent)

        among = columns(landmarks).astype(float) + 1e-3 * np.eye(len(landmarks))
        root = linalg.lapack.dtrtri(linalg.cholesky(among))[0].astype(np.float32)
        sketch = np.empty((len(places), len(root) + self._evidence.shape[1]), np.float32)
        in_bands(len(places), lambda b: np.matmul(columns(b), root, out=sketch[b, : len(root)]))
        sketch[:, len(root) :] = self._evidence
        return sketch

    def _preconditioner(
        self, kernel: Kernel, noise: Floats, given: Mask
    ) -> Callable[[Floats], Floats]:
        """For each column, the inverse of the sketched matrix plus its noise, by Woodbury."""
        sketch, rows = self._sketch(kernel), np.asarray(given.any(axis=1))
        sketch[~rows] = 0
        inner = symmetric_inner(sketch, sketch).astype(float)
        explained = (inner.trace() - np.sum(self._evidence[rows] ** 2)) / rows.sum()
        # The last term keeps float32's rounding from making the inverse indefinite.
        rest = noise + max(1 - explained, 0) + 1e-5 * np.linalg.norm(inner)
        alike: dict[tuple[float, bytes], list[int]] = {}
        for column, own in enumerate(given.T):
            alike.setdefault((rest[column], own.tobytes()), []).append(column)

        def factor(columns: list[int]) -> Floats:
            absent = sketch[rows & ~given[:, columns[0]]]
            own = inner - absent.T @ absent if len(absent) else inner.copy()
            own.flat[:: len(own) + 1] += rest[columns[0]]
            return np.linalg.cholesky(own)

        factors = list(zip(alike.values(), threaded(factor, alike.values()), strict=True))

        def precondition(residual: Floats) -> Floats:
            along = (residual.T.astype(np.float32) @ sketch).T
            for columns, lower in factors:
                along[:, columns] = linalg.lapack.dpotrs(lower.T, along[:, columns])[0]
            result: Floats = (residual - sketch @ along) * given / rest
            return result

        return precondition


def _conjugate_gradients(
    product: Callable[[Floats], Floats],
    precondition: Callable[[Floats], Floats],
    targets: Floats,
    tolerances: Floats,
) -> Floats:
    """SciPy's takes one column at a time; here all share each pass over the matrix."""

    def dots(a: Floats, b: Floats) -> Floats:
        result: Floats = np.einsum("ij,ij->j", a, b)
        return result

    def ratio(a: Floats, b: Floats) -> Floats:
        return np.divide(a, b, out=np.zeros_like(a), where=b > 0)

    solution, residual = np.zeros_like(targets), targets.copy()
    enough = tolerances**2 * dots(targets, targets)
    direction, previous = np.zeros_like(targets), np.zeros(targets.shape[1])
    for _ in range(_MOST_ITERATIONS):
        if (dots(residual, residual) <= enough).all():
            return solution
        step = precondition(residual)
        current = dots(residual, step)
        direction = step + ratio(current, previous) * direction
        moved = product(direction)
        length = ratio(current, dots(direction, moved))
        solution += length * direction
        residual -= length * moved
        previous = current
    raise InputError("The Gaussian process did not converge on these vectors. Use --method ridge.")
