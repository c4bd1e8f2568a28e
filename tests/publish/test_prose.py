"""Markdown and code cells as HTML."""

import pytest
from nbformat.v4 import new_output

from problem_sets.cell import Cell
from problem_sets.errors import ProblemSetsError
from problem_sets.publish.cells import code_html, outputs_html
from problem_sets.publish.prose import Prose, anchor, anchors
from tests.publish.sample import code, text


@pytest.fixture
def prose(typesetter):
    return Prose(typesetter, lambda name, to: None if name == "gone" else f"{name}.html#{to}")


def test_a_formula_is_drawn_and_spoken(prose, typesetter):
    html = prose.html(r"So $a_1 < b_2$, and *not* `$c$`.")
    assert html.count("<svg") == 1 and "<code>$c$</code>" in html and "<em>not</em>" in html
    assert "<mi>a</mi><mn>1</mn></msub><mo>&lt;</mo>" in html
    assert 'id="MJX-TEX-I-1D44E"' in typesetter.glyphs(html)


@pytest.mark.parametrize("tex", [r"\nosuch", r"\frac{a", r"a^b^c", r"\href{x}{y}"])
def test_a_tex_error_names_the_formula(prose, tex):
    with pytest.raises(ProblemSetsError, match="TeX error") as error:
        prose.html(f"See ${tex}$.")
    assert tex in str(error.value)


def test_text_stays_text(prose):
    hostile = '<script>alert(1)</script> <img src="x">'
    cell = code(f"print({hostile!r})")
    cell.outputs = [
        new_output("stream", text=hostile),
        new_output("display_data", {"text/markdown": hostile}),
        new_output("display_data", {"text/html": hostile, "text/plain": hostile}),
    ]
    for html in (
        prose.html(hostile),
        prose.html(f"## {hostile}"),
        prose.html(rf"$\text{{{hostile}}}$"),
        code_html(cell.source, hostile),
        outputs_html(cell, prose),
    ):
        assert "<script" not in html and "<img" not in html and "&lt;script" in html


def test_links(prose):
    assert 'href="other.html#part-3.1"' in prose.html("[a](other.ipynb#Part-3.1:-The-Haar-basis)")
    assert prose.phrase("[a](gone.ipynb#Part-1:-B)") == "a"
    assert 'href="https://example.org/a.ipynb"' in prose.html("[a](https://example.org/a.ipynb)")
    assert "javascript" not in prose.html("[a](javascript:alert(1))")


@pytest.mark.parametrize("marks", ["##", "###", "####"])
def test_a_heading_can_be_linked_to(prose, marks):
    assert anchors([Cell(text(f"{marks} A step"), "text")]) == {"a-step"}
    assert 'id="a-step"' in prose.html(f"{marks} A step")


def test_a_figure_needs_a_description(prose):
    cell = code("plt.show()")
    cell.outputs = [new_output("display_data", {"image/png": "AAAA"})]
    with pytest.raises(ProblemSetsError, match="alt"):
        outputs_html(cell, prose)


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Part 3.1: A, b", "part-3.1"),
        ("Part-3.1:-A,-b", "part-3.1"),
        ("Problem 12: Priors", "problem-12"),
        ("Main results", "main-results"),
        ("Main-results", "main-results"),
    ],
)
def test_a_heading_and_its_jupyterlab_anchor_give_one_id(heading, expected):
    assert anchor(heading) == expected
