"""The frame of every HTML page: one file, with its styles, script and glyphs inside."""

from collections.abc import Iterator
from contextlib import contextmanager

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from problem_sets.cell import Cell
from problem_sets.errors import ProblemSetsError
from problem_sets.publish.prose import Prose, anchor
from problem_sets.publish.tex import Typesetter

TEMPLATES = Environment(
    loader=PackageLoader("problem_sets.publish"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def render_page(template: str, typesetter: Typesetter, **values: object) -> str:
    html = TEMPLATES.get_template(template).render(values)
    return html.replace("<!-- glyphs -->", typesetter.glyphs(html), 1)


def title_of(cells: list[Cell]) -> str:
    return cells[0].source.partition("\n")[0].removeprefix("#").strip()


def contents(cells: list[Cell], prose: Prose) -> list[tuple[int, str, str, Markup]]:
    """The level, anchor, number and title of each section, problem and part."""
    entries = []
    for level, text in filter(None, (cell.heading for cell in cells)):
        if level in (2, 3):
            label, colon, title = text.partition(": ")
            numbered = colon and label.startswith(("Part ", "Problem "))
            number = label.split()[1] if numbered else ""
            entries.append((level, anchor(text), number, prose.phrase(title if numbered else text)))
    return entries


@contextmanager
def located(name: str, cell: Cell) -> Iterator[None]:
    """Put the notebook and the part in front of an error's message."""
    try:
        yield
    except ProblemSetsError as error:
        raise ProblemSetsError(f"{name}, {cell.place}: {error}") from None
