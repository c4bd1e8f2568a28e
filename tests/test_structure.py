"""What every stored notebook must satisfy, and what nbval alone would let through."""

import ast
import re

import pytest

from problem_sets.datasets.record import ORIGINS
from problem_sets.notebook import PART, TAGS, exercises, marked_by, places, read_notebook, tags
from problem_sets.publish import prose
from problem_sets.publish.run import data_used
from tests.support import NOTEBOOKS


@pytest.fixture(scope="module", params=NOTEBOOKS, ids=lambda path: f"nb{path.name[:2]}")
def notebook(request):
    return read_notebook(request.param)


def of_type(notebook, cell_type):
    return [cell for cell in notebook.cells if cell.cell_type == cell_type]


def anchors(notebook):
    text = "\n".join(cell.source for cell in of_type(notebook, "markdown"))
    return {heading.replace(" ", "-") for heading in re.findall(r"^#+ (.*)", text, re.M)}


def test_stored_from_one_run(notebook):
    cells = of_type(notebook, "code")
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for output in (output for cell in cells for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr", output


def test_standard_kernel_and_recorded_origins(notebook):
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
    used = data_used(notebook)
    assert notebook.metadata[ORIGINS] == {name: facts["origin"] for name, facts in used.items()}
    assert all(facts["reference"] for facts in used.values())
    code = "\n".join(cell.source for cell in of_type(notebook, "code"))
    assert set(re.findall(r"helpers\.load_(\w+)", code)) == set(used), "announce each data set"


def test_known_tags_on_the_right_cells(notebook):
    for cell in notebook.cells:
        parts = {tag for tag in tags(cell) if tag.startswith(PART)}
        assert tags(cell) - parts <= TAGS, cell.source
        assert len(parts) == ("statement" in tags(cell)), cell.source
        prose = {"statement", "erratum"}
        misplaced = prose if cell.cell_type == "code" else TAGS - prose - {"given"}
        assert not tags(cell) & misplaced, cell.source
        if "given" in tags(cell):
            assert not tags(cell) & {"exercise", "erratum", "live-only"}, cell.source


def test_every_part_has_a_heading_a_hint_an_answer_and_a_check(notebook):
    parts = {}
    for place in places(notebook):
        if "statement" in tags(place.cell):
            assert place.problem and place.part not in parts
            assert re.match(rf"### Part {re.escape(place.part)}: [\w ,'-]+\n", place.cell.source)
        if place.part:
            parts.setdefault(place.part, []).append(place.cell)
    assert parts
    for part, cells in parts.items():
        assert any(c.source.startswith("**Hint.**") and "given" in tags(c) for c in cells), part
        assert any("> **Answer.**" in c.source for c in cells), part
        assert any("check" in tags(c) and "assert" in c.source for c in cells), part


def test_no_answer_is_kept_in_the_workbook(notebook):
    for cell in notebook.cells:
        if tags(cell) & {"given", "statement"}:
            assert "**Answer.**" not in cell.source, cell.source


def test_every_figure_has_alt_text(notebook):
    for cell in of_type(notebook, "code"):
        figures = sum("image/png" in output.get("data", {}) for output in cell.outputs)
        assert figures <= 1, f"one description cannot serve two figures:\n{cell.source}"
        if figures or "not-stored" in tags(cell):
            assert len(cell.metadata.get("alt", "")) > 30, cell.source
        if tags(cell) & {"not-stored", "live-only"}:
            assert not cell.outputs, cell.source


def test_definitions_only_define(notebook):
    allowed = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
    for cell in of_type(notebook, "code"):
        if "definitions" in tags(cell):
            assert "helpers.load_" not in cell.source
            for node in ast.parse(cell.source).body:
                assert isinstance(node, allowed | ast.Assign | ast.AnnAssign), cell.source


def test_every_exercise_is_documented_and_marked_once(notebook):
    for cell in notebook.cells:
        if "exercise" in tags(cell):
            assert "definitions" in tags(cell)
            for node in ast.parse(cell.source).body:
                assert isinstance(node, ast.FunctionDef) and ast.get_docstring(node), cell.source
        if marked_by(cell):
            assert {"check", "given"} <= tags(cell), cell.source
    marked = [name for cell in notebook.cells for name in marked_by(cell)]
    assert sorted(marked) == sorted(exercises(notebook.cells))


def test_mathematics_is_portable(notebook):
    for cell in of_type(notebook, "markdown"):
        banned = r"\\(newcommand|def|DeclareMathOperator|label|eqref)\b|\\begin\{align\*?\}|\\\$"
        assert not re.search(banned, cell.source), cell.source
        for line in cell.source.splitlines():
            assert "$$" not in line or line.strip() == "$$", line


def test_links_lead_to_headings(notebook):
    for cell in of_type(notebook, "markdown"):
        for file, anchor in re.findall(r"\]\((\w+\.ipynb)?(?:#([^)]+))?\)", cell.source):
            target = read_notebook(NOTEBOOKS[0].with_name(file)) if file else notebook
            assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
            in_handout = prose.anchor(anchor) in prose.anchors(target.cells)
            assert not anchor or in_handout, f"{file}#{anchor} would be plain text in the handout"
