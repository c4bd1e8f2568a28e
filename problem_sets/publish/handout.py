"""The handout: an executed notebook as a chapter, with each solution in a fold of its own."""

from collections.abc import Collection, Iterator
from itertools import groupby

from markupsafe import Markup
from nbformat import NotebookNode

from problem_sets.notebook import HINT, Place, places, tags
from problem_sets.publish.cells import code_html, fold_label, outputs_html
from problem_sets.publish.page import contents, located, render_page, title_of
from problem_sets.publish.prose import Prose, anchors
from problem_sets.publish.run import data_used
from problem_sets.publish.tex import Typesetter

_SOLUTION = Markup('<details class="solution" open><summary>{}</summary>\n{}\n</details>')
_BOX = Markup('<div class="{}">{}</div>')


def make_handout(
    name: str, notebook: NotebookNode, typesetter: Typesetter, neighbors: Collection[str]
) -> str:
    """The page. Links are kept if they lead into it, or to one of the `neighbors` beside it."""
    targets = anchors(notebook.cells)

    def resolve(other: str, anchor: str) -> str | None:
        if other and other != name:
            return (
                f"{other}.html" + (f"#{anchor}" if anchor else "") if other in neighbors else None
            )
        return f"#{anchor}" if anchor in targets else None

    prose = Prose(typesetter, resolve)
    title = title_of(notebook, name)
    opening, *shown = [p for p in places(notebook) if "live-only" not in tags(p.cell)]
    with located(name, opening):
        introduction = prose.html(opening.cell.source.partition("\n")[2])
    sections = [
        Markup("\n").join(_section(name, list(group), prose))
        for _, group in groupby(shown, key=lambda place: (place.problem, place.part, place.closing))
    ]
    return render_page(
        "handout.html",
        typesetter,
        number=name[:2],
        title=title,
        introduction=introduction,
        notices=[(f["origin"], prose.phrase(f["notice"])) for f in data_used(notebook).values()],
        contents=contents(notebook.cells, prose),
        sections=sections,
    )


def hint_html(source: str, prose: Prose) -> Markup:
    hint = prose.html(source.removeprefix(HINT).strip())
    return Markup('<details class="hint"><summary>Hint</summary>{}</details>').format(hint)


def _section(name: str, section: list[Place], prose: Prose) -> Iterator[Markup]:
    """What a student is given comes first. From the first cell of the solution on, all folds."""
    first = section[0]
    if first.closing:
        heading, _, rest = first.cell.source.partition("\n")
        with located(name, first):
            yield prose.html(heading)
            body = [prose.html(rest), *(_cell(place.cell, prose) for place in section[1:])]
        yield _SOLUTION.format("Summary", Markup("\n").join(body))
        return
    with located(name, first):
        blocks = [_cell(place.cell, prose) for place in section]
    given = next((i for i, place in enumerate(section) if _is_solution(place)), len(section))
    yield from blocks[:given]
    if given < len(section):
        label = f"Solution to {first.part}" if first.part else "Preparation for the solutions"
        yield _SOLUTION.format(label, Markup("\n").join(blocks[given:]))


def _is_solution(place: Place) -> bool:
    """In a part, even provided code belongs to the solution: its output shows the results."""
    if not tags(place.cell) & {"statement", "given"}:
        return True
    return place.part is not None and bool(place.cell.get("outputs"))


def _cell(cell: NotebookNode, prose: Prose) -> Markup:
    if cell.cell_type == "code":
        if not cell.source.strip():
            return Markup()
        html = code_html(cell.source, fold_label(cell)) + outputs_html(cell, prose)
        return _BOX.format("cell check" if "check" in tags(cell) else "cell", html)
    if cell.cell_type != "markdown":
        return Markup()
    if cell.source.startswith(HINT):
        return hint_html(cell.source, prose)
    html = prose.html(cell.source)
    for kind in ("statement", "erratum"):
        if kind in tags(cell):
            return _BOX.format(kind, html)
    return _BOX.format("try", html) if cell.source.startswith("**Try this.**") else html
