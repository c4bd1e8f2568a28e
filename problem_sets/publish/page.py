"""The frame of every HTML page: one file, with its styles, script and glyphs inside."""

from collections.abc import Iterator
from contextlib import contextmanager

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup
from nbformat import NotebookNode

from problem_sets.errors import ProblemSetsError
from problem_sets.notebook import Place
from problem_sets.publish.prose import Prose, anchor, heading_of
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


def title_of(notebook: NotebookNode, name: str) -> str:
    heading = heading_of(notebook.cells[0]) if notebook.cells else None
    if heading is None or heading[0] != 1:
        raise ProblemSetsError(f"{name} must open with a Markdown cell that starts with `# Title`.")
    return heading[1]


def contents(cells: list[NotebookNode], prose: Prose) -> list[tuple[int, str, str, Markup]]:
    """The level, anchor, number and title of each section, problem and part."""
    entries = []
    for level, text in filter(None, map(heading_of, cells)):
        if level in (2, 3):
            label, colon, title = text.partition(": ")
            numbered = colon and label.startswith(("Part ", "Problem "))
            number = label.split()[1] if numbered else ""
            entries.append((level, anchor(text), number, prose.phrase(title if numbered else text)))
    return entries


@contextmanager
def located(name: str, place: Place) -> Iterator[None]:
    """Put the notebook and the part in front of an error's message."""
    try:
        yield
    except ProblemSetsError as error:
        raise ProblemSetsError(f"{name}, {place}: {error}") from None
