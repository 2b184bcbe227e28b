"""Rolls until a total is reached, against every way that they can fall."""

from fractions import Fraction

import pytest

from exactdice import Distribution, rolls_to_reach
from tests.oracle import every_path


@pytest.mark.parametrize(
    ("faces", "total"),
    [
        ([1, 2, 3], 7),
        ([2, 4, 4, 8], 11),
        ([3, 50], 10),
        ([5], 11),
        ([7, 9], 3),
        ([1, 100, 230], 9),
        ([60, 61, 200, 290], 333),
        ([Fraction(1, 2), 2, Fraction(7, 3)], Fraction(13, 4)),
        ([10**30 + 1, 10**30 + 2], 4 * 10**30 + 6),
        ([10**400, 2 * 10**400], 5 * 10**400),
    ],
    ids=lambda value: str(value)[:20],
)
def test_close_and_far_faces(faces, total):
    def play(roll):
        rolls = so_far = 0
        while so_far < total:
            rolls, so_far = rolls + 1, so_far + roll(faces)
        return rolls

    assert rolls_to_reach(Distribution(faces), total).probabilities() == every_path(play)[0]
