"""Work on columns with Python's built-in functions alone."""

import struct
from array import array
from itertools import count
from operator import itemgetter
from typing import Any, TypeAlias

from ..text import rows

# A sequence of numbers, or numpy's array.
Column: TypeAlias = Any
Columns: TypeAlias = list[Column]


def pick(column: Column, places: Column) -> Column:
    # Given one place, `itemgetter` would return no tuple.
    return itemgetter(*places)(column) if len(places) > 1 else [column[place] for place in places]


def combine(shift: float, *terms: tuple[float, Column]) -> Column:
    """`shift` plus each column times its factor."""
    sums = [shift] * len(terms[0][1])
    for factor, column in terms:
        sums = [before + factor * number for before, number in zip(sums, column, strict=True)]
    return sums


def first_equal_rows(keys: Column, columns: Columns) -> Column:
    """For each row, the first that has the same whole number as its key, and the same 32-bit floats."""
    width = 1 + len(columns)
    table = array("i", [0]) * (width * len(keys))
    table[::width] = keys
    for axis, column in enumerate(columns, 1):
        table[axis::width] = array("i", array("f", column).tobytes())
    first: dict[bytes, int] = {}
    return list(
        map(first.setdefault, map(itemgetter(0), struct.iter_unpack(f"{4 * width}s", table)), count())
    )


def renumber(places: Column) -> tuple[Column, Column]:
    """The distinct places in order, and where each of `places` is among them."""
    distinct = sorted(set(places))
    return distinct, pick(dict(zip(distinct, count())), places)


def spell(columns: Columns, decimals: int) -> list[str]:
    """The rows as text, to at least this many decimals, and to more if all the numbers are small."""
    numbers = [0.0] * (len(columns) * len(columns[0]))
    for axis, column in enumerate(columns):
        numbers[axis :: len(columns)] = column
    return [rows(numbers, len(columns), f"%.{decimals + 2}g" if decimals else "%d")]
