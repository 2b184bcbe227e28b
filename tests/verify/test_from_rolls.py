import json
import random
import sys
from collections import Counter
from pathlib import Path

import pytest
from scipy import stats

from exactdice import DiceError, verify_rolls
from exactdice.verify.files import blocks

_RNG = random.Random(7)
ROLLS = [_RNG.randint(1, 6) + _RNG.randint(1, 6) for _ in range(12_000)]
TALLY = sorted(Counter(ROLLS).items())
CHI_SQUARE = stats.chisquare([n for _, n in TALLY], [12_000 * (6 - abs(x - 7)) / 36 for x, _ in TALLY])


def each(form, items=ROLLS, joint="\n"):
    return joint.join(form.format(x=x, i=i, half=x // 2) for i, x in enumerate(items, 1))


def tally(form):
    return "\n".join(form.format(x=x, n=n, share=n / 120) for x, n in TALLY)


SHAPES = {
    "one a line": "# two dice\n" + each("{x}") + "\n\n",
    "title and footer": "Rolling 12,000 times\n" + each("{x}") + "\nDone in 0.2 s\n",
    "floats under a header": "roll\n" + each("{x}.0"),
    "spaces": each("{x}", joint=" "),
    "commas": each("{x}", joint=", "),
    "grid": "\n".join(each("{x}", ROLLS[i : i + 25], "\t") for i in range(0, 12_000, 25)),
    "numbered": each("{i},{x}"),
    "log": each("2026-01-02 10:00:01 INFO roll {i}: 2d6 = {x}"),
    "columns": "id;player;die1;total\n" + each('{i};"Ann; B";{half};{x}'),
    "flawed first row": "trial,total\n" + each("{i},{x}").replace("1,", "n/a,", 1),
    "json list": json.dumps(ROLLS),
    "json object": json.dumps({"seed": 7, "rolls": ROLLS}, indent=1),
    "json lines": each('{{"i": {i}, "roll": {x}}}'),
    "json tally": json.dumps(dict(TALLY)),
    "printed counter": repr(Counter(ROLLS)),
    "printed list": f"Rolls: {ROLLS}",
    "printed pairs": f"Results\n{Counter(ROLLS).most_common()}",
    "pandas": ",rolls\n" + each("{i},{x}"),
    "names like totals": "who,roll\n" + each("Count {half},{x}").replace("Count 1,", "n,"),
    "sums shown": each("{half} + 0 = {x}"),
    "expected beside observed": "Sum,Expected,Got\n" + tally("{x},100,{n}"),
    "bars": tally("{x}: ##### {n}"),
    "tabs": tally("{x}\t{n}"),
    "of": tally("{x}: {n} of 12000 ({share:.1f}%)"),
    "thousands": "Dice simulator\n\n" + tally("{x:2} - {n:,} rolls - {share:.1f}%"),
    "quoted thousands": "Outcome,Count\n" + tally('{x},"{n:,}"') + '\nTotal,"12,000"',
    "german": "Würfeltest;;\n;;\nWurf;Anzahl;Anteil\n"
    + tally("{x};{n:,};{share:.2f}%").translate({44: 46, 46: 44})
    + "\nSumme;12.000;100%",
    "spaced thousands": tally("{x}: {n:,}").replace(",", " ") + "\nTotal 12 000",
    "only spaces": tally("{x} {n:,}").replace(",", " "),
    "pandas, unnamed": ",0\n" + each("{i},{x}"),
    "cells of two lines": "who,said,total\n" + each('Ann,"Ha, ""{half}""\n# of {i},\n\n3",{x}'),
    "theory beside counts": "Sum,Ways,Count\n" + "\n".join(f"{x},{6 - abs(x - 7)},{n}" for x, n in TALLY),
    "count first": tally("{n:7} {x}"),
    "markdown": "| Roll | Count |\n|---|---|\n" + tally("| {x} | {n} |") + "\n| **Total** | 12000 |",
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.slow
def test_every_shape_gives_the_same_result(write, shape):
    found = verify_rolls("2d6", write("rolls", SHAPES[shape])).details
    assert (found["verdict"], found["rolls"], found["degrees_of_freedom"]) == ("consistent", 12_000, 10)
    assert (found["chi_square"], found["p_value"]) == pytest.approx(tuple(CHI_SQUARE))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_however_it_was_saved(write, encoding, line_end):
    found = verify_rolls("2d6", write("rolls", SHAPES["german"].replace("\n", line_end), encoding)).details
    assert found["chi_square"] == pytest.approx(CHI_SQUARE.statistic)
    assert 'line 1 ("Würfeltest;;"), line 15 ("Summe' in found["read_as"][1]


@pytest.mark.parametrize(
    "shape", ["one a line", "commas", "json list", "numbered", "columns", "json lines", "cells of two lines"]
)
def test_a_file_of_many_blocks(write, monkeypatch, shape):
    monkeypatch.setattr(blocks, "SIZE", 4099)
    assert verify_rolls("2d6", write("rolls", SHAPES[shape])).details["chi_square"] == pytest.approx(
        CHI_SQUARE.statistic
    )


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ('bands(d2, "Average Fail", 2, "Great")', ["average fail", "GREAT"]),
        ("d2 == 1", ["true", "False"]),
        ("d2 == 1", ["1", "0"]),
        ("d2 / 2", ["0.5", "1"]),
        ("d2 / 2", ["0,5", "1"]),
        ("d2 / 3", ["0.3333333333333333", "2/3"]),
        ("d{-1, 1}", ["−1", "+1"]),
    ],
)
def test_outcomes_as_people_write_them(write, text, spellings):
    rolls = random.Random(3).choices(spellings, k=200)
    found = verify_rolls(text, write("rolls", "\n".join(rolls))).details
    assert sorted(group["observed"] for group in found["groups"]) == sorted(Counter(rolls).values())


@pytest.mark.parametrize(
    ("content", "message", "settled_by"),
    [
        ("a,b\n" + each("{x},{x}"), "say which with --column", {"column": "b"}),
        (tally("{x} : {share:.4f}%"), "--rolls N", {"total": 12_000}),
        ("x,before,after\n" + tally("{x},{n},1{n}"), "--count-column", {"count_column": 2}),
        (each("{x}") + "\n7x\n7", r'line 12001 \("7x"\)', None),
        ("7\nsomething broke\n" + each("{x}"), "line 2", None),
        (tally("{x},{n}") + "\nTotal,13000", "is a row missing", None),
        ("x,n\n" + tally("{x},{n}").replace("2,", "2,n/a ", 1), "line 2", None),
        (
            "Sum,Theory,Simulated\n" + "\n".join(f"{x},{(6 - abs(x - 7)) / 36},{1 / 11}" for x in range(2, 13)),
            "--rolls N",
            None,
        ),
        (each("{x}") + "\n#N/A\n7", "line 12001", None),
        ('{"roll": 7}\n{"roll": null}\n{"roll": 7}', "line 2", None),
        ("[7, 8, 9, ..., 4, 5, 6]", "line 1", None),
        ("", "no rolls", None),
        ("7" * 3_000_000, "limit", None),
        (b"PK\x03\x04", "save the rolls as CSV", None),
    ],
    ids=range(14),
)
def test_what_is_unclear_is_refused(write, content, message, settled_by):
    with pytest.raises(DiceError, match=message):
        verify_rolls("2d6", write("rolls", content))
    if settled_by:
        assert verify_rolls("2d6", Path("rolls"), **settled_by).details["chi_square"] == pytest.approx(
            CHI_SQUARE.statistic
        )


def test_a_label_that_starts_like_a_total_is_counted(write):
    found = verify_rolls(
        'tree("1d4").band', write("rolls", "Little,25\nAverage Fail,26\nCritical Fail,24\nTerrible Fail,25\nDone")
    )
    assert (found.verdict, found.details["rolls"]) == ("consistent", 100)


def test_a_short_numbered_list_could_be_a_tally(write):
    with pytest.raises(DiceError, match="--as tallies or --as rolls"):
        verify_rolls("d6", write("rolls", "1,3\n2,5\n3,1\n4,4\n5,2\n6,2"))
    assert [verify_rolls("d6", "rolls", kind=kind).details["rolls"] for kind in ("tallies", "rolls")] == [17, 6]


def test_an_impossible_outcome_has_its_line(run):
    found = json.loads(run("verify", "2d6", "-", "--format=json", stdin="# x\n7\n\n13\n7\n", status=1).stdout)
    assert (found["impossible"]["outcome"], found["impossible"]["line"]) == (13, 4)
    assert "12 cannot happen" in run("verify", "d6!", "-", stdin="7\n12\n", status=1).stdout
    run("verify", "2d6", "-", stdin="7\n8\n", status=3)


def test_an_anydice_export(write):
    export = '"output 1",2.5,1.1,1,4\n#,%\n1,6.25\n2,18.75\n3,31.25\n4,43.75\n'
    assert verify_rolls("2d4kh1", write("export.csv", export)).verdict == "consistent"
    assert verify_rolls("2d4kl1", "export.csv").details["fits_instead"]["expression"] == "2d4kh1"
    assert verify_rolls("2d4kh1", write("export.csv", export.replace("4,43.75\n", ""))).verdict == "mismatch"


def test_weldons_dice(write):
    # W. F. R. Weldon's 26,306 throws of twelve dice (1894), by the number of fives and sixes.
    throws = [185, 1149, 3265, 5475, 6114, 5194, 3067, 1331, 403, 105, 18]
    rows = "index,fives_or_sixes,throws\n" + "\n".join(f"{i + 1},{i},{n}" for i, n in enumerate(throws))
    found = verify_rolls("min(12d6cs>=5, 10)", write("weldon.csv", rows)).details
    assert (found["verdict"], round(found["chi_square"], 4), found["degrees_of_freedom"]) == ("mismatch", 35.4943, 10)


@pytest.mark.parametrize(
    ("text", "rolls"),
    [
        ("d6", [1, 2, 3, 4, 5, 6] * 20),
        ("2d6", [x for x in ROLLS[:500] for _ in "ab"]),
        ("2d6", ROLLS[:3000] * 2),
        ("d100", [2 * _RNG.randint(1, 50) - i % 2 for i in range(2000)]),
    ],
    ids=["a counter", "each twice", "a short cycle", "odd then even"],
)
def test_dependence(text, rolls):
    assert verify_rolls(text, rolls).details["dependent"] is True


def test_a_rare_outcome_is_not_lost_in_pooling():
    assert verify_rolls("d{1:4999, 2:5000, 3:1}", {1: 5000, 2: 4980, 3: 20}).details["at_fault"] == ["3"]


def test_correct_exploding_dice_are_rarely_accused():
    rng = random.Random(11)

    def die():
        face = rng.randint(1, 6)
        return face + die() if face == 6 else face

    assert sum(not verify_rolls("d6!", [die() for _ in range(300)], level=0.05) for _ in range(200)) <= 10


def test_a_long_run_is_counted_alike_without_pillow(write, monkeypatch):
    path = write("rolls", "\n".join(map(str, [1, 2, 2, 3, 4, 5, 6, 6, 6] * 30_000)))
    usual = verify_rolls("d6", path).details
    monkeypatch.setitem(sys.modules, "PIL", None)
    assert verify_rolls("d6", path).details == usual
