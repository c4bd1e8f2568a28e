"""Every real problem can be set as a homework by itself."""

import asyncio
import builtins

import pytest

from problem_sets.notebook import global_names, problems, read_notebook
from problem_sets.publish.edition import Edition
from problem_sets.publish.handout import make_handout
from problem_sets.publish.questions import make_questions
from problem_sets.publish.run import kernel_environment, run_notebook
from problem_sets.publish.workbook import make_workbook
from tests.support import NOTEBOOKS, ROOT, paste_solutions

pytestmark = pytest.mark.parametrize(
    "edition",
    [Edition(path, (problem,)) for path in NOTEBOOKS for problem in problems(read_notebook(path))],
    ids=lambda edition: f"nb{edition.name[:2]}-{edition.chosen[0]}",
)


@pytest.mark.slow
def test_it_runs_and_typesets(edition, typesetter):
    env = kernel_environment(ROOT, threads=1)
    executed = asyncio.run(run_notebook(edition.notebook(), edition.name, edition.path.parent, env))
    heading = f'id="problem-{edition.chosen[0]}"'
    for page in (make_handout("x", executed, typesetter, ()), make_questions(edition, typesetter)):
        assert heading in page and page.count('id="problem-') == 1


def test_it_keeps_the_plot_style(edition):
    def styled(notebook):
        return any("use_style()" in cell.source for cell in notebook.cells)

    assert styled(edition.notebook()) == styled(read_notebook(edition.path))


def test_its_workbook_defines_every_name_that_it_uses(edition):
    workbook = make_workbook(edition)
    for paste in (False, True):
        if paste:
            paste_solutions(workbook, edition)
        bound, used = zip(*map(global_names, workbook.cells), strict=True)
        assert set().union(*used) - set().union(*bound) - {"display", *dir(builtins)} == set()
