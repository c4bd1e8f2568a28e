"""Markdown cells as HTML: typeset formulas, stable anchors, and links that lead somewhere."""

import re
from collections.abc import Callable, Iterable
from html import unescape
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup
from mistune import HTMLRenderer
from mistune.plugins.table import table
from nbconvert.filters.markdown_mistune import MarkdownWithMath

from problem_sets.cell import Cell
from problem_sets.errors import ProblemSetsError
from problem_sets.publish.tex import Typesetter

# Given a notebook's name ("" for this one) and an anchor, the address, or None for plain text.
Resolver = Callable[[str, str], str | None]

_NOTEBOOK_LINK = re.compile(r"(?:([^/#]+)\.ipynb)?(?:#(.*))?")
_FORMULA = re.compile("([(“]*)\ue000(\\d+)\ue001([.,;:?)”]*)")


def anchor(heading: str) -> str:
    """A heading's id, from its text or from JupyterLab's anchor: `part-2b`, `main-results`."""
    numbered = re.match(r"(?:Part|Problem)[ -][\w.]+(?=:|$)", heading)
    return re.sub(r"[^\w.]+", "-", numbered[0] if numbered else heading).strip("-").lower()


def anchors(cells: Iterable[Cell]) -> set[str]:
    """The ids of the headings that can be linked to: sections, problems, parts and their steps."""
    text = "\n".join(cell.source for cell in cells if not cell.is_code)
    return {anchor(heading) for heading in re.findall(r"^#{2,4} +(.*)", text, re.M)}


class Prose(HTMLRenderer):
    """Renders Markdown. HTML in it stays text, so a page holds no script or request of a cell's."""

    def __init__(self, typesetter: Typesetter, resolve: Resolver) -> None:
        super().__init__(escape=True)
        self._typesetter, self._resolve = typesetter, resolve
        self._formulas: list[str] = []
        self._markdown = MarkdownWithMath(renderer=self, plugins=[table])

    def html(self, source: str) -> Markup:
        html = self._markdown.render(source)
        html = html.replace("<table>", '<div class="table scroll"><table>')
        html = html.replace("</table>", "</table></div>")
        return Markup(_FORMULA.sub(self._with_punctuation, html))

    def phrase(self, source: str) -> Markup:
        """One line of Markdown, without a paragraph around it."""
        return Markup(str(self.html(source)).strip().removeprefix("<p>").removesuffix("</p>"))

    def _with_punctuation(self, match: re.Match[str]) -> str:
        """Browsers break lines next to a picture, which would strand a formula's comma."""
        before, formula, after = match[1], self._formulas[int(match[2])], match[3]
        if not (before or after):
            return formula
        return f'<span class="together">{before}{formula}{after}</span>'

    def inline_math(self, body: str) -> str:
        self._formulas.append(self._typesetter.formula(body, display=False))
        return f"\ue000{len(self._formulas) - 1}\ue001"

    def block_math(self, body: str) -> str:
        return self._typesetter.formula(body, display=True)

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def heading(self, text: str, level: int, **attrs: Any) -> str:  # noqa: ANN401
        if level not in (2, 3, 4):
            return super().heading(text, level)
        name = anchor(unescape(re.sub(r"<[^>]*>", "", text)))
        return f'<h{level} id="{name}"><a href="#{name}">{text}</a></h{level}>\n'

    def block_quote(self, text: str) -> str:
        if text.startswith("<p><strong>Answer"):
            return f'<div class="answer">{text}</div>\n'
        return super().block_quote(text)

    def block_code(self, code: str, info: str | None = None) -> str:
        return super().block_code(code, info).replace("<pre>", '<pre class="code scroll">', 1)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        local = _NOTEBOOK_LINK.fullmatch(unquote(url))
        target = self._resolve(local[1] or "", anchor(local[2] or "")) if local else url
        return text if target is None else super().link(text, target, title)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        raise ProblemSetsError(
            f"a page is one file, so it cannot link to the picture {url}. Show it from a code cell."
        )
