"""Choosing problems, and what reaches the student."""

import re

import pytest

from problem_sets.errors import ProblemSetsError
from problem_sets.notebook import exercises
from problem_sets.publish.edition import Edition, parse_editions
from problem_sets.publish.questions import make_questions
from problem_sets.publish.workbook import make_workbook, stub
from tests.publish.sample import NAME, code, text, write_sample


def sources(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


def test_requests(root):
    write_sample(root)
    write_sample(root, name=f"{NAME}-Copy1")
    names = [edition.name for edition in parse_editions(root, ["6:3,1", "06:1,3", "06", "06:2"])]
    assert names == [f"{NAME}_problems_1_3", NAME, f"{NAME}_problem_2"]
    assert [edition.name for edition in parse_editions(root, [])] == [NAME]


@pytest.mark.parametrize(
    ("asked", "message"),
    [("07", "no notebook '07'.*06"), ("06:4", "no problem '4'.*1, 2, 3"), ("06:", "no problem")],
)
def test_bad_requests(root, asked, message):
    write_sample(root)
    with pytest.raises(ProblemSetsError, match=message):
        parse_editions(root, [asked])


def test_a_problem_borrows_what_it_needs_and_no_more(root):
    chosen = sources(Edition(write_sample(root), ("2",)).notebook())
    for needed in ("def double", "def _add", "import assert_close", "Subject two", "problem 2"):
        assert needed in chosen
    for spare in ("def unused", "numbers =", "Subject one", "Find $2x$", "Main results"):
        assert spare not in chosen


def test_a_workbook_borrows_an_exercise_only_if_its_own_cells_use_it(root):
    path = write_sample(root)
    assert exercises(make_workbook(Edition(path, ("2",))).cells) == []
    third = make_workbook(Edition(path, ("3",)))
    assert exercises(third.cells) == ["double"] and 'mark("double")' in sources(third)


@pytest.mark.parametrize("chosen", [(), ("1",), ("3",)])
def test_nothing_untagged_reaches_the_student(root, typesetter, chosen):
    path = write_sample(root, text("SECRET", "erratum", "given"), code("1", "given", alt="SECRET"))
    edition = Edition(path, chosen)
    for published in (str(make_workbook(edition)), make_questions(edition, typesetter)):
        assert "SECRET" not in published and "_add" not in published
        assert "01_x" not in published and "Twice x." in published


def test_links_stay_only_where_they_lead_somewhere(root):
    path = write_sample(root)
    assert "As in [part 1a](#Part-1a:-Double) and set 1." in sources(make_workbook(Edition(path)))
    assert "As in part 1a and set 1." in sources(make_workbook(Edition(path, ("2",))))


def test_a_stub_keeps_the_signature_and_the_docstring():
    source = (
        '# why\n@cache\ndef f(\n    x: int,\n) -> int:\n    """é\n\n    b"""; y = 1\n    return x'
    )
    assert stub(source) == (
        '@cache\ndef f(\n    x: int,\n) -> int:\n    """é\n\n    b"""\n'
        '    raise NotImplementedError("f")'
    )


@pytest.mark.parametrize("source", ["ANSWER = 42", "def f():\n    return 42"])
def test_an_exercise_cell_that_cannot_be_emptied_is_refused(source):
    with pytest.raises(ProblemSetsError, match="only functions with docstrings"):
        stub(source)


def test_an_exercise_without_a_check_is_refused(root):
    path = write_sample(root, code('def half(x):\n    """x / 2."""', "definitions", "exercise"))
    with pytest.raises(ProblemSetsError, match="half"):
        make_workbook(Edition(path))


def test_a_question_sheet_shows_the_constants_of_a_provided_cell(root, typesetter):
    path = write_sample(root, code("KNOTS = 12\nscale = 3", "definitions", "given"))
    before_fold = make_questions(Edition(path, ("3",)), typesetter).split('<details class="fold"')
    assert "KNOTS" in before_fold[0] and "scale = " not in re.sub("<.*?>", "", before_fold[0])
