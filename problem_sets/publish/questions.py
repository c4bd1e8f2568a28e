"""The question sheet: the statements, with room to write. It never sees a solution cell."""

import ast
from collections.abc import Iterator
from itertools import groupby

from markupsafe import Markup
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from problem_sets.notebook import HINT, Place, places, tags
from problem_sets.publish.cells import code_html
from problem_sets.publish.edition import BORROWED, Edition
from problem_sets.publish.handout import hint_html
from problem_sets.publish.page import contents, located, render_page, title_of
from problem_sets.publish.prose import Prose, anchors
from problem_sets.publish.tex import Typesetter
from problem_sets.publish.workbook import is_kept, stub


def make_questions(edition: Edition, typesetter: Typesetter) -> str:
    kept = new_notebook(cells=list(filter(is_kept, edition.notebook(wanted=is_kept).cells)))
    title = title_of(kept, edition.name)
    asked = [
        place
        for place in places(kept)
        if place.problem or "exercise" in tags(place.cell) or place.cell.source.startswith(BORROWED)
    ]
    targets = anchors(place.cell for place in asked)
    prose = Prose(typesetter, lambda other, to: f"#{to}" if not other and to in targets else None)
    return render_page(
        "questions.html",
        typesetter,
        name=edition.name,
        number=edition.name[:2],
        title=title,
        introduction=prose.html(kept.cells[0].source.partition("\n")[2]),
        contents=contents([place.cell for place in asked], prose),
        sections=[
            Markup("\n").join(_section(edition.name, list(group), prose))
            for _, group in groupby(asked, key=lambda place: (place.problem, place.part))
        ],
    )


def _section(name: str, section: list[Place], prose: Prose) -> Iterator[Markup]:
    cells = [place.cell for place in section]
    if section[0].part:  # A part's other Markdown only introduces the workbook's plots.
        cells[1:] = [c for c in cells[1:] if c.cell_type == "code" or c.source.startswith(HINT)]
    with located(name, section[0]):
        yield from filter(None, [_cell(cell, prose) for cell in cells])
    if section[0].part:
        yield Markup('<div class="room">Your answer to {}</div>').format(section[0].part)


def _cell(cell: NotebookNode, prose: Prose) -> Markup | None:
    if "exercise" in tags(cell):
        return code_html(stub(cell.source))
    if cell.cell_type == "code":
        needs_kernel = "check" in tags(cell) or "attempt(" in cell.source or "plt." in cell.source
        return None if needs_kernel else _provided(cell.source)
    if cell.source.startswith(HINT):
        return hint_html(cell.source, prose)
    html = prose.html(cell.source)
    return (
        Markup('<div class="statement">{}</div>').format(html)
        if "statement" in tags(cell)
        else html
    )


def _provided(source: str) -> Markup:
    """Constants, such as sample inputs, are part of the question. Other code is folded."""
    nodes = ast.parse(source).body
    constants = [
        ast.get_source_segment(source, node) or ""
        for node in nodes
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).isupper()
    ]
    shown = code_html("\n".join(constants)) if constants else Markup()
    if len(constants) == len(nodes):
        return shown
    return shown + code_html(source, "Provided in the workbook")
