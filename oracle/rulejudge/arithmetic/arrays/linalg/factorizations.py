"""The functions of `numpy.linalg` that run a kernel."""

from typing import Any, NamedTuple

import numpy

from rulejudge.arithmetic.arrays.linalg.kernels import LinAlgError
from rulejudge.arithmetic.arrays.linalg.noise import free_order
from rulejudge.arithmetic.arrays.linalg.stacks import for_each_matrix, kernels, matrices
from rulejudge.arithmetic.arrays.module import Numpy, constant, provides
from rulejudge.arithmetic.arrays.storage.noisy import NoisyReals
from rulejudge.arithmetic.exact import Exact
from rulejudge.arithmetic.noisy import Noisy
from rulejudge.arithmetic.signals import Misuse, Undetermined

ELIMINATION, REFLECTION, ROTATION = 2, 6, 20
"""Each method's work for an n x n matrix, as a multiple of that of an operation on n ** 3 elements."""

constant("numpy.linalg.LinAlgError", LinAlgError)


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


class QRResult(NamedTuple):
    Q: Any
    R: Any


class SVDResult(NamedTuple):
    U: Any
    S: Any
    Vh: Any


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


@provides("numpy.linalg.solve")
def solve(np: Numpy, a: Any, b: Any) -> Any:
    a, b = matrices(np, a, is_square=True), np.asarray(b, float)
    sides = b[None] if b.ndim == 1 else matrices(np, b).mT
    count, size = sides.shape[-2:]
    if size != a.shape[-1]:
        raise ValueError(f"solve: the matrix has {a.shape[-1]} rows, and the right-hand side {size}")
    outer = numpy.broadcast_shapes(a.shape[:-2], sides.shape[:-2])
    stacks = [np.broadcast_to(each, outer + each.shape[-2:]) for each in (a, sides)]
    work = ELIMINATION * size**2 * (size + count)
    [solutions] = for_each_matrix(np, kernels(np).solve, stacks, [(count, size)], work)
    return solutions[..., 0, :] if b.ndim == 1 else solutions.mT


@provides("numpy.linalg.inv")
def inv(np: Numpy, a: Any) -> Any:
    a = matrices(np, a, is_square=True)
    return solve(np, a, np.eye(a.shape[-1]))


@provides("numpy.linalg.det")
def det(np: Numpy, a: Any) -> Any:
    return np.prod(_pivots(np, a), axis=-1)


@provides("numpy.linalg.slogdet")
def slogdet(np: Numpy, a: Any) -> SlogdetResult:
    pivots = _pivots(np, a)
    return SlogdetResult(np.prod(np.sign(pivots), axis=-1), np.sum(np.log(abs(pivots)), axis=-1))


def _pivots(np: Numpy, a: Any) -> Any:
    a = matrices(np, a, is_square=True)
    size = a.shape[-1]
    return for_each_matrix(np, kernels(np).pivots, [a], [(size + 1,)], ELIMINATION * size**3)[0]


@provides("numpy.linalg.cholesky")
def cholesky(np: Numpy, a: Any, *, upper: bool = False) -> Any:
    a = _symmetric(np, a, "U" if upper else "L")
    size = a.shape[-1]
    [lower] = for_each_matrix(np, kernels(np).cholesky, [a], [(size, size)], ELIMINATION * size**3)
    return np.triu(lower.mT) if upper else np.tril(lower)  # These zeros compare exactly.


@provides("numpy.linalg.qr")
def qr(np: Numpy, a: Any, mode: str = "reduced") -> Any:
    if mode not in ("reduced", "complete", "r"):
        raise Misuse(f"the mode {mode!r} is not covered; use 'reduced', 'complete' or 'r'")
    a = matrices(np, a)
    height, width = a.shape[-2:]
    count = height if mode == "complete" else min(height, width)
    factorize = kernels(np, shows_vectors=True).qr
    shapes = [(count, height), (count, width)]
    work = REFLECTION * height * width * count
    q, r = for_each_matrix(np, lambda columns: factorize(columns, count), [a.mT], shapes, work)
    return np.triu(r) if mode == "r" else QRResult(q.mT, np.triu(r))


@provides("numpy.linalg.eigh")
def eigh(np: Numpy, a: Any, UPLO: str = "L") -> EighResult:
    return _eigh(np, a, UPLO, shows_vectors=True)


@provides("numpy.linalg.eigvalsh")
def eigvalsh(np: Numpy, a: Any, UPLO: str = "L") -> Any:
    return _eigh(np, a, UPLO, shows_vectors=False).eigenvalues


def _eigh(np: Numpy, a: Any, triangle: str, shows_vectors: bool) -> EighResult:
    a = _symmetric(np, a, triangle)
    size, kernel = a.shape[-1], kernels(np, shows_vectors).eigh
    values, vectors = for_each_matrix(np, kernel, [a], [(size,), (size, size)], ROTATION * size**3)
    return EighResult(values, vectors.mT)


@provides("numpy.linalg.eig")
def eig(np: Numpy, a: Any) -> EighResult:
    return _eig(np, a, shows_vectors=True)


@provides("numpy.linalg.eigvals")
def eigvals(np: Numpy, a: Any) -> Any:
    return _eig(np, a, shows_vectors=False).eigenvalues


def _eig(np: Numpy, a: Any, shows_vectors: bool) -> EighResult:
    """The eigenpairs of a symmetric matrix, in the order that some library might give them."""
    a = matrices(np, a, is_square=True)
    is_exact = isinstance(np.arithmetic, Exact)
    if not (np.all(a == a.mT) if is_exact else np.allclose(a, a.mT)):
        raise Misuse("`eig` and `eigvals` are covered only for a symmetric matrix, whose results are real")
    values, vectors = _eigh(np, a, "L", shows_vectors)
    if is_exact and np.any(values[..., 1:] == values[..., :-1]):
        raise Undetermined("an eigenvalue repeats, where `eig` may give complex results and `eigh` does not")
    if isinstance(np.arithmetic, Noisy) and np.arithmetic.changes_basis:
        order = np.wrap(free_order(np.arithmetic, a.shape[-1]))
        return EighResult(values[..., order], vectors[..., order])
    return EighResult(values, vectors)


def _symmetric(np: Numpy, a: Any, triangle: str) -> Any:
    """The symmetric matrices that have the lower ("L") or the upper ("U") triangles of these."""
    if triangle.upper() not in ("L", "U"):
        raise ValueError("UPLO argument must be 'L' or 'U'")
    a = matrices(np, a, is_square=True)
    lower = a if triangle.upper() == "L" else a.mT
    return np.where(np.wrap(numpy.tri(a.shape[-1], dtype=bool)), lower, lower.mT)


@provides("numpy.linalg.svd")
def svd(np: Numpy, a: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    if not compute_uv:
        return svdvals(np, a)
    left, values, right = decomposed(np, a, full_matrices, shows_vectors=True)
    return SVDResult(left, _as_from_gram(np, values), right)


@provides("numpy.linalg.svdvals")
def svdvals(np: Numpy, x: Any) -> Any:
    return _as_from_gram(np, decomposed(np, x).S)


def _as_from_gram(np: Numpy, values: Any) -> Any:
    """Singular values, which in a noisy run err as the roots of the eigenvalues of A'A do."""
    if not (isinstance(np.reals, NoisyReals) and np.reals.arithmetic.expands):
        return values
    floats = np.reals.floats(values.data)
    squares = floats * floats + floats[..., :1] * floats[..., :1] * np.reals.noise(floats.shape)
    return np.wrap(np.reals.from_floats(numpy.sqrt(abs(squares))))


def decomposed(np: Numpy, a: Any, is_full: bool = False, shows_vectors: bool = False) -> SVDResult:
    """The singular value decomposition."""
    a = matrices(np, a)
    height, width = a.shape[-2:]
    if height < width:
        left, values, right = decomposed(np, a.mT, is_full, shows_vectors)
        return SVDResult(right.mT, values, left.mT)
    count, factorize = height if is_full else width, kernels(np, shows_vectors).svd
    shapes = [(count, height), (width,), (width, width)]
    work = ROTATION * width**3 + REFLECTION * height * width * (width + count)
    left, values, right = for_each_matrix(np, lambda columns: factorize(columns, count), [a.mT], shapes, work)
    return SVDResult(left.mT, values, right)
