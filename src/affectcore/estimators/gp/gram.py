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
from affectcore._runtime.threads import serial_blas, threaded
from affectcore.estimators.gp.points import Points
from affectcore.estimators.kmeans import lloyd
from affectcore.graph.clusters import membership
from affectcore.numerics.tall_products import in_bands, symmetric_inner, times

# A pass over the matrix costs n squared, so more points repay a better preconditioner.
_POINTS_PER_LANDMARK, _LANDMARKS = 36, (192, 768)
_LANDMARK_ROUNDS = 3
# A residual of this share of the noise's SD leaves held-out r unchanged to three decimals.
_TOLERANCE = 0.07
_MOST_ITERATIONS = 500


class Kernel(NamedTuple):
    """exp(sum of gamma (cosine - 1) - |coordinates - coordinates'|^2) + a linear term.

    That term is evidence . evidence', times the `relevance` of each column that is multiplied.
    """

    gammas: Floats
    coordinates: Float32s
    relevance: Floats | float = 1.0


class Gram:
    """The cosines among `points`, kept for any number of kernels, norms and folds."""

    @serial_blas()
    def __init__(self, points: Points, folds: Indices | None = None) -> None:
        require_memory(
            len(points.widths) * len(points) ** 2,
            f"A Gaussian process on {len(points):,} ratings",
            "Use --method ridge, or GPRegressor with a lower max_exact.",
        )
        self.points, self._evidence = points, points.evidence.astype(float)
        # With each fold's points side by side, a product passes over the tiles of one held out.
        self._order = np.arange(len(points)) if folds is None else np.argsort(folds, kind="stable")
        with task("Comparing the rated words") as report:
            ordered = (view[self._order] for view in points.views)
            self._stored = [_core.cosine.store_cosines(v, new_run(report)) for v in ordered]

        # As landmarks, the means of clusters catch more of the kernel than single points do.
        count = min(np.clip(len(points) // _POINTS_PER_LANDMARK, *_LANDMARKS), len(points))
        labels, _ = lloyd(points.units, count, np.random.default_rng(0), _LANDMARK_ROUNDS)
        members = membership(labels, labels.max() + 1)
        self._averaging = (members / np.bincount(labels)[:, None]).astype(np.float32).tocsr()
        landmarks = [self._averaging @ view for view in points.views]
        pairs = zip(points.views, landmarks, strict=True)
        self._to_landmarks = [times(view, own.T) - 1 for view, own in pairs]
        self._among_landmarks = [own @ own.T - 1 for own in landmarks]

    def plain(self, gammas: Floats, relevance: Floats | float = 1.0) -> Kernel:
        return Kernel(gammas, np.empty((len(self.points), 0), np.float32), relevance)

    def among_others(self, kernel: Kernel, weights: Floats, giving: Mask, taking: Mask) -> Floats:
        """The exponential part of the kernel matrix, without its diagonal, times `weights`.

        Only the weights of the rows `giving` count, and only the rows `taking` get a sum.
        """
        views, order = list(zip(self._stored, kernel.gammas.tolist(), strict=True)), self._order
        roles = (giving + 2 * taking).astype(np.uint8)
        given = kernel.coordinates[order], weights[order].astype(np.float32), roles[order]
        sums = np.empty(weights.shape)
        sums[order] = _core.cosine.kernel_product(views, *given, new_run())
        return sums

    def product(self, kernel: Kernel, weights: Floats, giving: Mask, taking: Mask) -> Floats:
        """The kernel matrix times `weights`, which are zero outside `giving`, for rows `taking`."""
        linear: Floats = self._evidence @ (self._evidence.T @ weights * kernel.relevance)
        return self.among_others(kernel, weights, giving, taking) + linear + weights

    def solve(
        self, kernel: Kernel, noise: Floats, targets: Floats, given: Mask, finer: float = 1
    ) -> Floats:
        """(K + noise)^-1 targets, each column on its `given` rows alone. Others get zero."""
        rows = np.asarray(given.any(axis=1))

        def product(weights: Floats) -> Floats:
            return (self.product(kernel, weights, rows, rows) + noise * weights) * given

        levels = np.sum(noise, axis=0, where=given) / np.maximum(given.sum(axis=0), 1)
        tolerances = _TOLERANCE / finer * np.sqrt(np.minimum(levels, 0.5))
        precondition = self._preconditioner(kernel, levels, given, np.flatnonzero(rows))
        return _conjugate_gradients(product, precondition, targets * given, tolerances)

    def _sketch(self, kernel: Kernel, rows: Indices) -> Float32s:
        """For `rows`, vectors whose dot products approximate the kernel, by Nystrom's method."""
        gammas, theirs = kernel.gammas.tolist(), self._averaging @ kernel.coordinates

        def to_landmarks(places: Float32s, cosines: list[Float32s]) -> Float32s:
            left = np.column_stack(
                [2 * places, -np.sum(places**2, axis=1), np.ones_like(cosines[0][:, 0])]
            )
            exponent: Float32s = left @ right
            for gamma, view in zip(gammas, cosines, strict=True):
                exponent += gamma * view
            return np.exp(np.maximum(exponent, -30, out=exponent), out=exponent)

        right = np.vstack([theirs.T, np.ones(len(theirs)), -np.sum(theirs**2, axis=1)], dtype="f4")
        among = to_landmarks(theirs, self._among_landmarks).astype(float)
        among.flat[:: len(among) + 1] *= 1.001
        root = linalg.lapack.dtrtri(linalg.cholesky(among))[0].astype(np.float32)
        sketch = np.empty((len(rows), len(root) + self._evidence.shape[1]), np.float32)
        sketch[:, len(root) :] = self._evidence[rows]

        def fill(band: slice) -> None:
            cosines = [view[rows[band]] for view in self._to_landmarks]
            values = to_landmarks(kernel.coordinates[rows[band]], cosines)
            # The root is triangular, so its left half needs only the left half of the values.
            half = len(root) // 2
            np.matmul(values[:, :half], root[:half, :half], out=sketch[band, :half])
            np.matmul(values, root[:, half:], out=sketch[band, half : len(root)])

        in_bands(len(rows), fill)
        return sketch

    def _preconditioner(
        self, kernel: Kernel, noise: Floats, given: Mask, rows: Indices
    ) -> Callable[[Floats], Floats]:
        """For each column, the inverse of the sketched matrix plus its noise, by Woodbury."""
        sketch, given = self._sketch(kernel, rows), given[rows]
        inner = symmetric_inner(sketch, sketch).astype(float)
        explained = (inner.trace() - np.sum(self._evidence[rows] ** 2)) / len(rows)
        # The last term keeps float32's rounding from making the inverse indefinite.
        rest = noise + max(1 - explained, 0) + 1e-5 * np.linalg.norm(inner)
        diagonals = np.tile(rest[:, None], len(inner))
        diagonals[:, len(inner) - self._evidence.shape[1] :] /= np.reshape(
            kernel.relevance, (-1, 1)
        )
        alike: dict[tuple[bytes, bytes], list[int]] = {}
        for column, own in enumerate(given.T):
            alike.setdefault((diagonals[column].tobytes(), own.tobytes()), []).append(column)

        def factor(columns: list[int]) -> Floats:
            absent = sketch[~given[:, columns[0]]]
            own = inner - absent.T @ absent if len(absent) else inner.copy()
            own.flat[:: len(own) + 1] += diagonals[columns[0]]
            return np.linalg.cholesky(own)

        factors = list(zip(alike.values(), threaded(factor, alike.values()), strict=True))

        def precondition(residual: Floats) -> Floats:
            own, result = residual[rows], np.zeros_like(residual)
            along = (own.T.astype(np.float32) @ sketch).T
            for columns, lower in factors:
                along[:, columns] = linalg.lapack.dpotrs(lower.T, along[:, columns])[0]
            result[rows] = (own - sketch @ along) * given / rest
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
