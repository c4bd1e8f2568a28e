"""The question sheet: the statements, with room to write."""

from collections.abc import Iterator
from itertools import groupby

from markupsafe import Markup

from problem_sets import code
from problem_sets.cell import ON_SHEET, Cell
from problem_sets.publish.cells import code_html, outputs_html
from problem_sets.publish.page import contents, located, render_page, title_of
from problem_sets.publish.prose import Prose, anchors
from problem_sets.publish.tex import Typesetter


def make_questions(name: str, cells: list[Cell], typesetter: Typesetter) -> str:
    opening, *kept = [cell for cell in cells if cell.role in ON_SHEET]
    asked = [cell for cell in kept if cell.problem or cell.borrowed or cell.role == "exercise"]
    targets = anchors(asked)
    prose = Prose(typesetter, lambda other, to: f"#{to}" if not other and to in targets else None)
    return render_page(
        "questions.html",
        typesetter,
        name=name,
        number=name[:2],
        title=title_of(cells),
        introduction=prose.html(opening.source.partition("\n")[2]),
        contents=contents(asked, prose),
        sections=[
            Markup("\n").join(_section(name, list(group), prose))
            for _, group in groupby(asked, key=lambda cell: (cell.problem, cell.part))
        ],
    )


def _section(name: str, section: list[Cell], prose: Prose) -> Iterator[Markup]:
    with located(name, section[0]):
        yield from [question_html(cell, prose) for cell in section]
    if section[0].part and not section[0].borrowed:
        yield Markup('<div class="room">Your answer to {}</div>').format(section[0].part)


def question_html(cell: Cell, prose: Prose) -> Markup:
    """A cell of a role in `ON_SHEET`, as students see it."""
    if cell.role == "exercise":
        return code_html(code.stub(cell.source))
    if cell.role == "provided":
        if cell.leading and "not-stored" not in cell.tags:
            return code_html(cell.source, cell.fold) + outputs_html(cell.node, prose)
        constants = code.constants(cell.source)
        shown = code_html(constants) if constants else Markup()
        whole = constants == cell.source.strip()
        return shown if whole else shown + code_html(cell.source, "Provided in the workbook")
    html = prose.html(cell.source)
    if cell.role == "hint":
        return Markup('<details class="hint"><summary>Hint</summary>{}</details>').format(html)
    if cell.role == "statement":
        return Markup('<div class="statement">{}</div>').format(html)
    return html
