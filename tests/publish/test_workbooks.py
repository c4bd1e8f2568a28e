"""The real workbooks, unzipped and run as a student would run them."""

import ast
import asyncio
import io
import re
import zipfile

import pytest
from nbformat.v4 import new_code_cell

from problem_sets.notebook import exercises, read_notebook, tags
from problem_sets.publish.archive import make_archive
from problem_sets.publish.edition import Edition
from problem_sets.publish.questions import make_questions
from problem_sets.publish.run import kernel_environment, run_notebook
from problem_sets.publish.workbook import is_kept, make_workbook
from tests.support import NOTEBOOKS, ROOT, paste_solutions, printed

# The unzipped folder must serve by itself, without the installed package.
OWN_PACKAGE = """\
import pathlib, sys
for name, module in list(sys.modules.items()):
    if name.partition(".")[0] in ("helpers", "problem_sets"):
        assert pathlib.Path(module.__file__).resolve().is_relative_to(pathlib.Path.cwd()), name
"""


@pytest.fixture(params=NOTEBOOKS, ids=lambda path: f"nb{path.name[:2]}")
def edition(request):
    return Edition(request.param)


def archive_of(edition):
    packed = make_archive(edition.name, "Title", make_workbook(edition), ROOT)
    return zipfile.ZipFile(io.BytesIO(packed))


def run_unzipped(edition, tmp_path, change=lambda workbook: None):
    archive_of(edition).extractall(tmp_path)
    folder = tmp_path / edition.name
    workbook = read_notebook(folder / f"{edition.name}.ipynb")
    change(workbook)
    workbook.cells.append(new_code_cell(OWN_PACKAGE))
    env = kernel_environment(folder, threads=1)
    return asyncio.run(run_notebook(workbook, edition.name, folder, env))


@pytest.mark.slow
def test_untouched(edition, tmp_path):
    executed = run_unzipped(edition, tmp_path)
    said, names = printed(executed), exercises(executed.cells)
    assert names and f"Score: 0 of {len(names)} " in said
    assert all(f"{name}: not attempted." in said for name in names)
    assert "could not finish" not in said and ": wrong" not in said


@pytest.mark.slow
def test_full_marks_with_the_solutions_pasted_in(edition, tmp_path):
    executed = run_unzipped(edition, tmp_path, lambda workbook: paste_solutions(workbook, edition))
    said, count = printed(executed), len(exercises(executed.cells))
    assert f"Score: {count} of {count} " in said
    assert "could not finish" not in said and "not attempted" not in said


def test_no_solution_is_published(edition, typesetter):
    solved, workbook = edition.notebook(), make_workbook(edition)
    for cell in workbook.cells:
        assert not cell.get("outputs") and set(cell.metadata) <= {"tags"}
    archive = archive_of(edition)
    texts = [archive.read(n).decode() for n in archive.namelist() if n.endswith((".py", ".md"))]
    sheet = make_questions(edition, typesetter)
    published = "\n".join([*(cell.source for cell in workbook.cells), *texts, sheet])
    assert "**Answer" not in published and "solutions/" not in published
    assert not re.search(r"\]\(\w+\.ipynb", published)
    assert [n for n in archive.namelist() if n.endswith(".ipynb")] == [
        f"{edition.name}/{edition.name}.ipynb"
    ]

    for cell in solved.cells:
        if "alt" in cell.metadata:
            assert cell.metadata.alt not in published
        if cell.cell_type == "markdown" and not is_kept(cell):
            assert not [s for s in cell.source.splitlines() if len(s) > 90 and s in published]
        if "exercise" in tags(cell):
            for function in ast.parse(cell.source).body:
                body = cell.source.splitlines()[function.body[1].lineno - 1 : function.end_lineno]
                assert any(line.strip() not in published for line in body), function.name
        elif "definitions" in tags(cell) and not is_kept(cell):
            names = re.findall(r"^(?:def|class) (\w+)", cell.source, re.M)
            assert not [n for n in names if any(f"def {n}(" in c.source for c in workbook.cells)]


def test_only_data_that_may_ship_is_in_the_zip(edition):
    data = [n.partition("/data/")[2] for n in archive_of(edition).namelist() if "/data/" in n]
    uses_mnist = "mnist" in edition.notebook().metadata.data_origins
    assert list(filter(None, data)) == (["mnist/mnist_0_8.npz"] if uses_mnist else [])
