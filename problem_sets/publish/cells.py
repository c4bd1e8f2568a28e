"""Code cells as HTML: the highlighted source, folded where it is routine, and the outputs."""

import base64
import io
import re

from markupsafe import Markup
from nbformat import NotebookNode
from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from problem_sets.datasets.record import ORIGINS
from problem_sets.errors import ProblemSetsError
from problem_sets.publish.prose import Prose


def code_html(source: str, fold: str | None = None) -> Markup:
    """Highlighted Python, folded under the label `fold` if there is one."""
    spans = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip()
    spans = re.sub(r'<span class="[npw]">([^<]*)</span>', r"\1", spans)  # These have no color.
    code = Markup('<pre class="code scroll"><code>{}</code></pre>').format(Markup(spans))
    if fold is None:
        return code
    return Markup('<details class="fold"><summary>{}</summary>{}</details>').format(fold, code)


def outputs_html(cell: NotebookNode, prose: Prose) -> Markup:
    return Markup("\n").join(_output(output, cell, prose) for output in cell.outputs)


def _output(output: NotebookNode, cell: NotebookNode, prose: Prose) -> Markup:
    data = output.get("data", {})
    if ORIGINS in output.get("metadata", {}):
        return Markup()  # The top of the page has every data set's notice.
    if picture := data.get("image/png") or data.get("image/jpeg"):
        if not cell.metadata.get("alt"):
            raise ProblemSetsError("a figure has no description: add `alt` to its cell's metadata.")
        return Markup("<figure>{}</figure>").format(image_html(picture, cell.metadata.alt))
    if text := data.get("text/markdown") or data.get("text/latex"):
        return Markup('<div class="output">{}</div>').format(prose.html(text))
    if "<table" in data.get("text/html", ""):
        # pandas has escaped the values. An empty corner cell is no heading.
        table = data["text/html"].replace("<th></th>", "<td></td>")
        return Markup('<div class="table scroll">{}</div>').format(Markup(table))
    text = re.sub(r"\x1b\[[0-9;]*m", "", output.get("text") or data.get("text/plain", ""))
    return Markup('<pre class="output scroll">{}</pre>').format(text.rstrip())


def image_html(encoded: str, alt: str) -> Markup:
    """A picture inside the page. Lossless WebP is about half the size of Matplotlib's PNG."""
    image = Image.open(io.BytesIO(base64.b64decode(encoded)))
    packed = io.BytesIO()
    image.save(packed, "WEBP", lossless=True, method=1, quality=20)
    return Markup('<img src="data:image/webp;base64,{}" width="{}" height="{}" alt="{}">').format(
        base64.b64encode(packed.getvalue()).decode(), *image.size, alt
    )
