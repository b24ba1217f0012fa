"""The functions of `plain`, on numpy."""

import math
from collections.abc import Iterable
from functools import cache

import numpy

from . import plain
from .plain import Column, Columns

# Digits are spelt four at a time.
GROUP = 10_000
# Numbers that are spelt in one go, few enough to stay in the cache.
BATCH = 1 << 15


def pick(column: Column, places: Column) -> Column:
    return numpy.asarray(column)[numpy.asarray(places)]


def combine(shift: float, *terms: tuple[float, Column]) -> Column:
    return sum((factor * numpy.asarray(column) for factor, column in terms), shift)


def first_equal_rows(keys: Column, columns: Columns) -> Column:
    words = [numpy.ascontiguousarray(column, numpy.float32).view(numpy.uint32) for column in columns]
    hashes = numpy.zeros(len(keys), numpy.uint32)
    for column in words:
        hashes = (hashes ^ hashes >> 15 ^ column) * numpy.uint32(0x9E3779B1)
    marks = numpy.asarray(keys, numpy.int64) << 32 | hashes
    _, firsts, kinds = numpy.unique(marks, return_index=True, return_inverse=True)
    twins = firsts[kinds]
    # A row that shares only its hash stays by itself.
    (strangers,) = numpy.any([column[twins] != column for column in words], axis=0).nonzero()
    twins[strangers] = strangers
    return twins


def renumber(places: Column) -> tuple[Column, Column]:
    used = numpy.zeros(places.max() + 1, bool)
    used[places] = True
    return used.nonzero()[0], (used.cumsum() - 1)[places]


def spell(columns: Columns, decimals: int) -> list[str]:
    table = numpy.column_stack(columns)
    largest = float(numpy.abs(table).max())
    if not 1e-4 < largest < 1e9:
        return plain.spell([column.tolist() for column in table.T], decimals)
    if decimals:
        decimals += max(0, -math.ceil(math.log10(largest)))
    gaps = _words([" "] * (len(columns) - 1) + ["\n"])
    step = BATCH // len(columns) + 1
    batches = (_digits(table[row : row + step], decimals, gaps) for row in range(0, len(table), step))
    return ["\n", *batches]


def _digits(table: Column, decimals: int, gaps: Column) -> str:
    """Gives every number equally many four-byte words, padded with NULs, and then drops the NULs."""
    leading, units, trailing, minus, point = _tables()
    scaled = numpy.rint(numpy.abs(table, dtype=float) * 10**decimals).astype(numpy.int64)
    whole = scaled // 10**decimals
    groups = math.ceil(decimals / 4)
    fraction = (scaled - whole * 10**decimals) * 10 ** (4 * groups - decimals)

    words: Columns = []
    while not words or whole.any():
        above = whole // GROUP
        words.append((leading if words else units)[whole - above * GROUP + (above == 0) * GROUP])
        whole = above
    words.reverse()
    if groups:
        words = [((table < 0) & (scaled > 0)) * minus, *words, (fraction > 0) * point]
    for place in reversed(range(groups)):
        group = fraction // GROUP**place
        fraction -= group * GROUP**place
        words.append(trailing[group + (fraction == 0) * GROUP])
    words.append(numpy.broadcast_to(gaps, table.shape))
    padded: bytes = numpy.stack(words, axis=-1).astype(numpy.uint32, copy=False).tobytes()
    return padded.translate(None, b"\0").decode()


@cache
def _tables() -> Columns:
    """Each group of digits in full, and then as it is at a number's start, as its only one, or at its end."""
    full = [f"{group:04}" for group in range(GROUP)]
    short = [[text.lstrip("0") for text in full], map(str, range(GROUP)), [text.rstrip("0") for text in full]]
    return [*(_words([*full, *texts]) for texts in short), *_words("-.")]


def _words(texts: Iterable[str]) -> Column:
    return numpy.array(list(texts), "S4").view(numpy.uint32)
