"""Long lists of numbers, moved about by Python's built-in functions so that no loop of ours meets a vertex.

Debian's Blender comes without numpy, so the add-on does without.
"""

import struct
from array import array
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from operator import itemgetter, neg
from typing import Any, TypeVar

T = TypeVar("T")

# One list for each axis or channel.
Columns = list[Sequence[float]]


def fetch(items: Any, name: str, kind: str, width: int = 1) -> "array[Any]":
    """One property of every item of a Blender collection."""
    numbers = array(kind, [0]) * (len(items) * width)
    items.foreach_get(name, numbers)
    return numbers


def fetch_columns(items: Any, name: str, width: int) -> Columns:
    numbers = fetch(items, name, "f", width)
    return [numbers[axis::width] for axis in range(width)]


def pick(items: Sequence[T] | Mapping[int, T], places: Sequence[int]) -> Sequence[T]:
    # Given one place, `itemgetter` would return no tuple.
    return itemgetter(*places)(items) if len(places) > 1 else [items[place] for place in places]


def pick_rows(columns: Columns, places: Sequence[int]) -> Columns:
    return [pick(column, places) for column in columns]


def turned(columns: Columns) -> Columns:
    """From Blender's axes to ours."""
    x, y, z = columns
    return [x, z, list(map(neg, y))]


def interleave(columns: Sequence[Sequence[float]]) -> list[float]:
    numbers = [0.0] * (len(columns) * len(columns[0]))
    for axis, column in enumerate(columns):
        numbers[axis :: len(columns)] = column
    return numbers


def first_equal_rows(columns: Iterable[Any]) -> list[int]:
    """For each row of some arrays of 32-bit numbers, the first row that has the same bits."""
    words = [array("I", column.tobytes()) for column in columns]
    table = array("I", [0]) * (len(words) * len(words[0]))
    for axis, column in enumerate(words):
        table[axis :: len(words)] = column
    rows = map(itemgetter(0), struct.iter_unpack(f"{4 * len(words)}s", table))
    first: dict[bytes, int] = {}
    return list(map(first.setdefault, rows, count()))
