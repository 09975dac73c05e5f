"""The four types of element: booleans, int64, reals and words."""

import sys
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.array import INT64_BOUND, NdArray, Scalar
from rulejudge.arithmetic.arrays.module import REGISTRY, Numpy, constant, provides
from rulejudge.arithmetic.signals import Misuse

NAMES = {
    "f": ("float64", "double", "floating"),
    "i": ("int64", "int32", "int_", "intp", "integer"),
    "b": ("bool", "bool_"),
    "U": ("str_",),
}
KINDS = {name: kind for kind, names in NAMES.items() for name in (kind, *names)}
KINDS |= {"float": "f", "f8": "f", "d": "f", "int": "i", "i8": "i", "str": "U"}


def kind_of(dtype: Any) -> str:
    """The kind that a `dtype=` names. Outside plain runs, `float` is a class of ours with that name."""
    if isinstance(dtype, DType):
        return dtype.kind
    name = dtype if isinstance(dtype, str) else getattr(dtype, "__name__", repr(dtype))
    if name not in KINDS:
        raise Misuse(f"the dtype {name} is not covered; use `float`, `int`, `bool` or `str`")
    return KINDS[name]


@dataclass(frozen=True, eq=False)
class DType:
    """The type of an array's elements.

    It serves as a dtype, and as the class of its scalars.
    """

    np: Numpy
    kind: str

    def __call__(self, value: Any = 0) -> Any:
        return self.np.asarray(value, self)[()]

    def __eq__(self, other: object) -> bool:
        try:
            return self.kind == kind_of(other)
        except Misuse:
            return False

    def __hash__(self) -> int:
        return hash(self.kind)

    def __instancecheck__(self, value: object) -> bool:
        return type(value) is Scalar and value.kind == self.kind

    def __or__(self, other: Any) -> Any:
        """A union in an annotation."""
        return Scalar | other if isinstance(other, type) else Scalar

    __ror__ = __or__

    def __getitem__(self, parameter: Any) -> "DType":
        return self

    def __repr__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return NAMES[self.kind][0]

    @property
    def type(self) -> "DType":
        return self


for _kind, _names in NAMES.items():
    REGISTRY.update({f"numpy.{name}": partial(DType, kind=_kind) for name in _names})
for _name in ("numpy.ndarray", "numpy.typing.NDArray"):
    constant(_name, NdArray)
for _name in ("numpy.generic", "numpy.number"):
    constant(_name, Scalar)
for _name in ("numpy.typing.ArrayLike", "numpy.typing.DTypeLike"):
    constant(_name, Any)


@provides()
def dtype(np: Numpy, name: Any) -> DType:
    return DType(np, kind_of(name))


@provides()
def result_type(np: Numpy, *operands: Any) -> DType:
    kinds = (kind_of(each) if callable(each) else np.asarray(each).kind for each in operands)
    return DType(np, max(kinds, key="bifU".index))


@provides()
def issubdtype(np: Numpy, first: Any, second: Any) -> bool:
    return kind_of(first) in ("if" if second is Scalar else kind_of(second))


@provides()
def finfo(np: Numpy, dtype: Any) -> SimpleNamespace:
    eps, tiny = np.float64(Fraction(1, 2**52)), np.float64(Fraction(1, 2**1022))
    most = np.wrap(np.reals.from_integers(numpy.array([int(sys.float_info.max)])))[0]
    return SimpleNamespace(eps=eps, tiny=tiny, smallest_normal=tiny, max=most, min=-most)


@provides()
def iinfo(np: Numpy, dtype: Any) -> SimpleNamespace:
    return SimpleNamespace(min=-INT64_BOUND, max=INT64_BOUND - 1)
