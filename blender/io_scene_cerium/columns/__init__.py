"""Long lists of numbers, one for each axis or channel. No loop of ours meets each vertex.

The work is done by `fast`, on numpy. Debian's Blender comes without numpy, and uses `plain`.
"""

from array import array
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from .plain import Column, Columns

if TYPE_CHECKING or find_spec("numpy"):
    from .fast import combine, first_equal_rows, pick, renumber, spell
else:
    from .plain import combine, first_equal_rows, pick, renumber, spell

__all__ = ["Column", "Columns", "combine", "first_equal_rows", "pick", "renumber", "spell"]


def fetch(items: Any, name: str, kind: str, width: int = 1) -> "array[Any]":
    """One property of every item of a Blender collection."""
    numbers = array(kind, [0]) * (len(items) * width)
    items.foreach_get(name, numbers)
    return numbers


def fetch_columns(items: Any, name: str, width: int) -> Columns:
    numbers = memoryview(fetch(items, name, "f", width))
    return [numbers[axis::width] for axis in range(width)]


def pick_rows(columns: Columns, places: Column) -> Columns:
    return [pick(column, places) for column in columns]


def turned(columns: Columns) -> Columns:
    """From Blender's axes to ours."""
    x, y, z = columns
    return [x, z, combine(0, (-1, y))]
