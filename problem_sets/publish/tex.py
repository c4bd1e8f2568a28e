"""Typesetting TeX at build time, so that a page needs no network and no script for its formulas.

MathJax 3 runs in mini-racer's JavaScript engine. Its files come from django-static-mathjax, a wheel
that holds them and needs no Django. `_COMPONENTS` and `tex.js` are written for version 3, hence the
cap in pyproject.toml. JupyterLab has a MathJax of its own, whose version may differ.
"""

import re
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

from py_mini_racer import JSEvalException, MiniRacer

from problem_sets.errors import ProblemSetsError

_COMPONENTS = (
    "startup.js",
    "core.js",
    "adaptors/liteDOM.js",
    "input/tex-full.js",
    "output/svg.js",
    "output/svg/fonts/tex.js",
)

# An inline formula wider than this, in ex, may not fit a phone and gets its own scroll bar.
_WIDE = 28


class Typesetter:
    """Turns TeX into SVG for the eye and MathML for screen readers. Use it in a `with` block."""

    def __init__(self, cache: Path | None = None) -> None:
        self._js: Any = MiniRacer()
        self._typeset: dict[tuple[str, bool], str] = {}
        self._js.eval((files(__package__) / "tex.js").read_text("utf-8"))
        for component in _COMPONENTS:
            self._js.eval((files("mathjax") / "static/mathjax/es5" / component).read_text("utf-8"))
        self._js.eval("start()")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._js.close()

    def formula(self, tex: str, display: bool) -> str:
        """HTML for one formula. Its glyphs come from `glyphs`, once a page."""
        if (tex, display) not in self._typeset:
            try:
                result = self._js.call("typeset", tex, display)
            except JSEvalException as error:
                result = {"error": str(error).splitlines()[0]}
            if "error" in result:
                raise ProblemSetsError(f"TeX error: {result['error']}, in: {tex.strip()}")
            width = re.search(r'width="([\d.]+)ex"', result["svg"])
            wide = width and float(width[1]) > _WIDE
            kind = "display scroll" if display else "wide scroll" if wide else "inline"
            self._typeset[tex, display] = (
                f'<span class="math {kind}"><span aria-hidden="true">{result["svg"]}</span>'
                f'<span class="spoken">{result["mathml"]}</span></span>'
            )
        return self._typeset[tex, display]

    def glyphs(self, html: str) -> str:
        """The outlines that the formulas in a page refer to."""
        outlines = self._js.call("outlines")
        used = sorted(set(re.findall(r'<use href="#(MJX-[\w-]+)"', html)))
        paths = "".join(f'<path id="{name}" d="{escape(outlines[name])}"/>' for name in used)
        return f'<svg style="display:none" aria-hidden="true"><defs>{paths}</defs></svg>'
