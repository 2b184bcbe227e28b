"""Figures that differ only in their numbers share work, and each is still what it would be alone."""

from fractions import Fraction

import pytest

from exactdice import DiceError, raised_limits, update_citations
from exactdice.dice.groups import add_up
from exactdice.notation import meanings
from tests.oracle import chance, every_roll, faces


@pytest.fixture
def cited(tmp_path):
    def figures(subject, *settings):
        book = tmp_path / "book.md"
        marker = """<span data-odds='{}' data-style="fraction" data-set="{}"></span>\n\n"""
        book.write_text("".join(marker.format(subject, own) for own in settings))
        return [Fraction(citation.new) for citation in update_citations(book, check=True)]

    return figures


def test_one_roll_serves_every_target(cited, monkeypatch):
    sums = []
    monkeypatch.setattr(meanings, "add_up", lambda rolls: sums.append(len(rolls)) or add_up(rolls))
    settings = [(n, t) for t in range(-1, 12) for n in (1, 2)]
    found = cited("(n)d4 + d3 + d2 >= t", *[f"N={n}; t={t}" for n, t in settings])
    assert found == [chance(every_roll([faces(4)] * n + [faces(3), faces(2)], sum), t.__le__) for n, t in settings]
    assert len(sums) == 2


def test_other_settings_keep_figures_apart(cited):
    settings = ["x=d4; t=3", "x=d6; t=3", "x=3; t=3", "x=d4 + t; t=3", "x=d6; t=5/2", "t=6; x=d6"]
    assert cited("chance(x >= t)", *settings) == [Fraction(1, 2), Fraction(2, 3), 1, 1, Fraction(2, 3), Fraction(1, 6)]


def test_what_came_before_does_not_change_what_is_refused(cited):
    subject = "mean(d(a) * d200) + mean(d(b) * d201)"
    with raised_limits(0.008):
        assert cited(subject, "a=200; b=1", "a=1; b=200") == [Fraction(201**2, 4) + 101, Fraction(201 * 102, 2)]
        with pytest.raises(DiceError, match="steps of work"):
            cited(subject, "a=200; b=1", "a=200; b=200")
