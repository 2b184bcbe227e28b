import hashlib
import os
import re
import shutil
from pathlib import Path

import pdfplumber
import pytest
import typst
from markdown_it import MarkdownIt

from exactdice import DiceError, update_citations

EXAMPLE = Path(__file__).parents[2] / "docs/example"
BOOKS = ["book.md", "book.tex", "book.typ"]


def span(text, figure="", more=""):
    return f'<span data-odds="{text}"{more}>{figure}</span>'


def typeset(path):
    typst.compile(str(path), "out.pdf", ignore_system_fonts=True)
    with pdfplumber.open("out.pdf") as pdf:
        return " ".join(page.extract_text() for page in pdf.pages)


def test_the_example_rulebook(run, tool, pdflatex):
    def built():
        return [
            tool("pandoc", "book.md", "-t", "latex").stdout.replace("\\", ""),
            pdflatex("book.tex"),
            typeset("book.typ"),
        ]

    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True)
    run("cite", "--check", *BOOKS)
    assert all("41.7%" in text and "68.1%" in text and "1 in 259" in text for text in built())
    Path("exactdice.toml").write_text(Path("exactdice.toml").read_text().replace("target = 8", "target = 10"))
    report = run("cite", "--check", *BOOKS, status=1).stdout
    assert set(re.findall(r"(?m)^\S+:\d+", report)) == {
        "book.md:4",
        "book.md:6",
        "book.tex:7",
        "book.tex:9",
        "book.typ:6",
        "book.typ:8",
    }
    assert report.count("alone: 41.7% -> 16.7%") == 3
    run("cite", *BOOKS)
    run("cite", "--check", *BOOKS)
    assert all("16.7%" in text and "35.6%" in text and "41.7%" not in text for text in built())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_other_byte_stays(write, encoding, line_end):
    def book(figure, table):
        return (
            f'Café  \n\t{span("d6 > 3", figure)}\n\n<!-- odds-table cell="d4 > 1" -->{table}<!-- /odds-table -->\nend'
        )

    path = write("b.md", book("12%", "\n").replace("\n", line_end), encoding)
    update_citations(path)
    digest = hashlib.sha256(b"Chance 75 0").hexdigest()[:8]
    table = f"\n\n| Chance |\n| -----: |\n|  75.0% |\n\n<!-- written by exactdice cite: {digest} -->\n\n"
    assert path.read_bytes() == book("50.0%", table).replace("\n", line_end).encode(encoding)
    stamp = path.stat().st_ino, path.stat().st_mtime_ns
    assert not any(citation.stale for citation in update_citations(path))
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == stamp


def test_links_and_permissions_stay(write):
    real = write("elsewhere/b.md", span("d2 > 1"))
    real.chmod(0o640)
    Path("link.md").symlink_to(real)
    update_citations("link.md")
    assert Path("link.md").is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert real.read_text() == span("d2 > 1", "50.0%") and os.listdir("elsewhere") == ["b.md"]


def test_code_is_left_alone(write):
    marker = span("not an expression")
    text = (
        f"`{marker}` ``a ` {marker}``\n\n```\n{marker}\n```\n\n    {marker}\n\n- "
        f"a\n  ~~~\n  {marker}\n  ~~~\n\n<!-- {marker} -->\n\n"
    )
    text += f"<code>{marker}</code> \\{marker}\n\nA stray ` tick.\n\n"
    path = write("b.md", text + span("d2 > 1") + " `x`")
    assert [citation.new for citation in update_citations(path)] == ["50.0%"]
    assert path.read_text().startswith(text)


def test_markers_that_only_look_hidden_are_filled(write):
    marker = span("d2 > 1")
    text = (
        f"A <!-- b {marker}\n\n| a | b |\n|-|-|\n| it`s | {marker} `x` |\n\n[^1]: A note.\n\n    {marker}\n\n<!-- c -->"
    )
    assert len(update_citations(write("b.md", text))) == 3


def test_markers_render_wherever_they_stand(write):
    rare, label = span("6d6 &gt;= 36"), "<span data-odds='tree(6).band == \"Normal\"' class=x>?</span>"
    table = '<!-- odds-sheet name="dice-tree" table="The bands" -->\n  <!-- /odds-sheet -->'
    path = write("b.md", f"{rare} *a*\n\n- {label}\n\n  {table}\n\n| a |\n|---|\n| {span('mean(3d6)')} |\n")
    update_citations(path)
    page = MarkdownIt().enable("table").render(path.read_text())
    assert re.search(
        r"<p><span[^>]*>&lt;0.1%</span> <em>a</em>.*>55.6%</span>.*Colossal.*</li>.*<td><span.*>10.50<", page, re.DOTALL
    )


def test_a_formula_can_be_cited(write):
    path = write("b.md", span("(n)d6kl1 >= 4", "", ' data-style="formula"'))
    assert [citation.new for citation in update_citations(path)] == ["(1/2)^n"]
    assert not update_citations(path)[0].stale


def test_every_broken_marker_is_reported_and_no_file_changes(write):
    broken = [
        span("2d6 >"),
        '<span data-odds="d6 > 1">unclosed, and then prose',
        "<span data-odds=“d6 > 1”></span>",
        span("2d6"),
        span("d6 > 1", "", ' data-stile="about"'),
        '<span class="a"><span data-odds="d6 > 1">1% and some words that must never be lost</span>',
        '<span class="a"><span data-odds="d6 > 1">1% of the time.</span>',
        '<!-- odds-table cell="d6" -->',
        "A chapter, which shows `<!-- /odds-table -->`.",
    ]
    files = {
        write("good.md", span("d2 > 1")),
        write("bad.md", "\n\n".join(broken)),
        write("bad.tex", "\\odds{d% > 1}\n\n"),
        write("bad.typ", "#odds(x)"),
    }
    before = {path: path.read_bytes() for path in files}
    with pytest.raises(DiceError) as error:
        update_citations(*files)
    assert set(re.findall(r"(?m)^(\S+:\d+):", str(error.value))) == {
        *[f"bad.md:{n}" for n in range(1, 16, 2)],
        "bad.tex:1",
        "bad.typ:1",
    }
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


LATEX = r"""\documentclass[twocolumn]{article}
\usepackage{hyperref}
\input{book-odds}
\pagestyle{headings}
\begin{document}
\tableofcontents
\section{A \odds{d\% <= my_skill}} % \odds{ignored
\textbf{B \odds{{d6, d8}kh1   >=
   8}}\footnote{C \odds[ fraction ]{ d6! > 7 }} \verb|\odds{x}|
D \odds[digits=0, set={a=2; b=1}]{tree(6, a - b).band == "Little"} E \odds{6d6 \geq 36}
F \url{a%20b} \odds[formula]{(n)d6} \iffalse \odds{old} \fi
\oddstable[rows={t=1..40}, columns={b=0..9}]{d20 + b >= t}
\oddssheet[table=The bands, width=75mm]{dice-tree}
\include{parts/one}
\end{document}
"""


def test_latex(write, pdflatex, tool):
    write("exactdice.toml", "params = { my_skill = 45 }")
    write("parts/one.tex", r"G \odds[one-in]{2d6 == 12}")
    update_citations(write("book.tex", LATEX), "parts/one.tex")
    text = " ".join(pdflatex("book.tex", passes=2).split())
    assert all(part in text for part in ["A 45.0%", "B 12.5%", "C 5/36", "D 17%", "E <0.1%", "Colossal", "G 1 in 36"])
    assert sorted(map(str, Path().glob("**/*-odds.tex"))) == ["book-odds.tex"]
    write("parts/one.tex", r"\odds{2d6 == 11}")
    failed = tool("pdflatex", "-interaction=nonstopmode", "book.tex", check=False)
    assert failed.returncode and "There is no figure for '2d6 == 11'" in failed.stdout


def test_typst(write):
    load = '#import "/book-odds.typ": *\n'
    write("parts/one.typ", load + '#odds(`tree(6).band == "Normal"`) #odds-sheet("cds.toml")')
    write("parts/cds.toml", 'title = "#x*"\n[[table]]\ncell = "d8 > 1"')
    text = load + '// #odds("x")\n/* /* */ #odds("x") */ `#odds("x")` https://a.b #odds("d6  >\\u{20}4", digits: 0)\n'
    update_citations(write("book.typ", text + '#table(odds("d4 > 1", style: "fraction"))\n#include "parts/one.typ"'))
    assert all(part in typeset("book.typ") for part in ["33%", "3/4", "55.6%", "#x*", "87.5%"])
    with pytest.raises(typst.TypstError, match="no figure for 'd8 > 2'"):
        typeset(write("book.typ", load + '#odds("d8 > 2")'))


def test_values_for_one_marker_in_typst(run, write):
    load = '#import "book-odds.typ": *\n'
    update_citations(write("book.typ", load + '#odds("d8 + b > t", values: "b=1; t=2", digits: 2)'))
    assert "87.50%" in typeset("book.typ")
    assert "write values:" in run("cite", write("book.typ", load + '#odds("d8 > t", set: "t=2")').name).stderr


def test_a_wide_table_in_typst_goes_on_below(write):
    update_citations(
        write("book.typ", '#import "book-odds.typ": *\n#set page("a6")\n#odds-table("d20 >= t", columns: "t=2..20")')
    )
    typeset("book.typ")
    with pdfplumber.open("out.pdf") as pdf:
        figures = [word for word in pdf.pages[0].extract_words() if word["text"].endswith("%")]
        assert [word["text"] for word in figures] == [f"{5 * n}.0%" for n in range(19, 0, -1)]
        assert max(word["x1"] for word in figures) < pdf.pages[0].width


def test_a_file_that_it_did_not_write_is_not_overwritten(write):
    mine = write("book-odds.tex", "my own")
    with pytest.raises(DiceError, match="cannot tell it to be its own"):
        update_citations(write("book.tex", r"\odds{d6 > 1}"))
    assert mine.read_text() == "my own"
