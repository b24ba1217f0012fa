"""The two ways of working on columns must agree."""

import random
import unittest
from array import array

import numpy

from io_scene_cerium.columns import fast, plain


class Columns(unittest.TestCase):
    def test_numbers_of_any_size_read_back(self):
        seeded = random.Random(1)
        for power in range(-12, 13):
            numbers = [
                seeded.choice([0, 1, -0.5, 1.00001, seeded.uniform(-1, 1)]) * 10.0**power for _ in range(300)
            ]
            columns = [array("f", numbers[axis::3]) for axis in range(3)]
            for way in (fast, plain):
                rows = [
                    [float(word) for word in line.split()]
                    for line in "".join(way.spell(columns, 6)).split("\n")[1:-1]
                ]
                numpy.testing.assert_allclose(
                    numpy.transpose(rows), columns, 1e-7, 1e-6 * min(1, 10.0**power * 10)
                )

    def test_whole_numbers_are_spelt_alike(self):
        columns = [[0, 9, 10_000, 10_001, 99_990_000, 100_000_000] * 9000, [1000, 0, 7] * 18_000]
        self.assertEqual("".join(fast.spell(columns, 0)), "".join(plain.spell(columns, 0)))

    def test_equal_rows_become_one(self):
        seeded = random.Random(2)
        keys = array("i", seeded.choices(range(50), k=2000))
        columns = [array("f", seeded.choices([0, 0.5, -1], k=2000)) for _ in range(3)]
        rows = list(zip(keys, *columns, strict=True))
        for way in (fast, plain):
            twins = way.first_equal_rows(keys, columns)
            self.assertEqual(list(twins), [rows.index(row) for row in rows])
            kept, indices = way.renumber(twins)
            self.assertEqual((len(kept), [rows[kept[index]] for index in indices]), (len(set(rows)), rows))
