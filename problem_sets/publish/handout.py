"""The handout: executed cells as a chapter, with each solution in a fold of its own."""

from collections.abc import Collection, Iterator
from itertools import groupby, takewhile

from markupsafe import Markup

from problem_sets.cell import ON_SHEET, Cell
from problem_sets.publish.cells import code_html, outputs_html
from problem_sets.publish.page import contents, located, render_page, title_of
from problem_sets.publish.prose import Prose, anchors
from problem_sets.publish.questions import question_html
from problem_sets.publish.stored import data_used
from problem_sets.publish.tex import Typesetter

_SOLUTION = Markup('<details class="solution" open><summary>{}</summary>\n{}\n</details>')
_BOX = Markup('<div class="{}">{}</div>')


def make_handout(
    name: str, cells: list[Cell], typesetter: Typesetter, neighbors: Collection[str]
) -> str:
    """The page. Links are kept if they lead into it, or to one of the `neighbors` beside it."""
    opening, *shown = [
        c for c in cells if c.role in ON_SHEET or not (c.borrowed or c.role == "unseen")
    ]
    targets = anchors(shown)

    def resolve(other: str, anchor: str) -> str | None:
        if other and other != name:
            return (
                f"{other}.html" + (f"#{anchor}" if anchor else "") if other in neighbors else None
            )
        return f"#{anchor}" if anchor in targets else None

    prose = Prose(typesetter, resolve)
    with located(name, opening):
        introduction = prose.html(opening.source.partition("\n")[2])
    sections = [
        Markup("\n").join(_section(name, list(group), prose))
        for _, group in groupby(shown, key=lambda c: (c.problem, c.part, c.closing, c.borrowed))
    ]
    return render_page(
        "handout.html",
        typesetter,
        number=name[:2],
        title=title_of(cells),
        introduction=introduction,
        notices=[(f["origin"], prose.phrase(f["notice"])) for f in data_used(cells).values()],
        contents=contents(shown, prose),
        sections=sections,
    )


def _section(name: str, section: list[Cell], prose: Prose) -> Iterator[Markup]:
    """What a student is given comes first. From the first cell of the solution on, all folds."""
    first = section[0]
    with located(name, first):
        if first.borrowed:  # Its solutions belong to another homework.
            yield from (question_html(cell, prose) for cell in section)
            return
        if first.closing:
            heading, _, rest = first.source.partition("\n")
            body = [prose.html(rest), *(_cell(cell, prose) for cell in section[1:])]
            yield prose.html(heading) + _SOLUTION.format("Summary", Markup("\n").join(body))
            return
        blocks = [_cell(cell, prose) for cell in section]
    given = len(list(takewhile(_is_given, section)))
    yield from blocks[:given]
    if given < len(section):
        label = f"Solution to {first.part}" if first.part else "Preparation for the solutions"
        yield _SOLUTION.format(label, Markup("\n").join(blocks[given:]))


def _is_given(cell: Cell) -> bool:
    """After a part's hints, the output of provided code shows results."""
    if cell.role == "provided":
        return cell.leading or not cell.part or not cell.outputs
    return cell.role in ("text", "statement", "hint")


def _cell(cell: Cell, prose: Prose) -> Markup:
    if cell.is_code:
        html = code_html(cell.source, cell.fold) + outputs_html(cell.node, prose)
        return _BOX.format("cell check" if "check" in cell.tags else "cell", html)
    if cell.node.cell_type != "markdown":
        return Markup()
    if cell.role in ("statement", "hint"):
        return question_html(cell, prose)
    boxes = {"erratum": "erratum", "suggestion": "try"}
    html = prose.html(cell.source)
    return _BOX.format(boxes[cell.role], html) if cell.role in boxes else html
