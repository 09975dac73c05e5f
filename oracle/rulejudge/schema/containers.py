"""`Array` and `List`, in which a function question declares its arguments."""

from typing import Any

from rulejudge.schema.bounds import Bound


class Array:
    """A NumPy array of this shape, whose cells are values of a field. Words come as nested lists."""

    def __init__(self, *shape: Bound, of: Any = None, structure: str | None = None) -> None:
        if of is None or not shape or not all(isinstance(size, int | str) for size in shape):
            raise TypeError('write an array as its sizes and its cells: `Array("n", "d", of=Real(0, 1))`')
        self.shape, self.of, self.structure = shape, of, structure


class List:
    """A Python list of `least` to `most` items, which are values of a field, arrays or lists."""

    def __init__(self, field: Any, least: Bound, most: Bound, *, structure: str | None = None) -> None:
        if not all(isinstance(size, int | str) for size in (least, most)):
            raise TypeError("write a list as its items and its lengths: `List(Int(0, 9), 1, 20)`")
        self.field, self.least, self.most, self.structure = field, least, most, structure
