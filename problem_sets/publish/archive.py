"""A workbook's zip: all that a student needs to run it without this package."""

import io
import re
import zipfile
from importlib import metadata
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from problem_sets.datasets.catalog import all_datasets
from problem_sets.datasets.record import Record
from problem_sets.paths import BUNDLED, PACKAGE
from problem_sets.publish.page import TEMPLATES

_SUPPORT = (
    "__init__",
    "errors",
    "inputs",
    "marking",
    "compare",
    "guard",
    "feedback",
    "progress",
    "sliders",
    "paths",
    "style",
)
_ONLY_FOR_PUBLISHING = {
    "django-static-mathjax",
    "jinja2",
    "mini-racer",
    "mistune",
    "nbclient",
    "nbconvert",
    "nbformat",
    "pygments",
}


def make_archive(name: str, title: str, workbook: NotebookNode, root: Path) -> bytes:
    code = "\n".join(cell.source for cell in workbook.cells if cell.cell_type == "code")
    datasets = [kind for kind in all_datasets() if re.search(rf"\bload_{kind.name}\b", code)]
    project = metadata.distribution("problem-sets")
    requirements = [
        line
        for line in project.requires or []
        if "extra ==" not in line and re.split(r"[^\w-]", line)[0] not in _ONLY_FOR_PUBLISHING
    ]
    readme = TEMPLATES.get_template("workbook.md").render(name=name, title=title, datasets=datasets)
    contents: dict[str, str | bytes] = {
        f"{name}.ipynb": nbformat.writes(workbook) + "\n",
        "README.md": readme,
        "LICENSE": project.read_text("licenses/LICENSE") or "",
        "requirements.txt": "\n".join(requirements) + "\n",
        "helpers.py": (root / "helpers.py").read_bytes(),
        "data/": b"",
    }
    modules = [PACKAGE / f"{module}.py" for module in _SUPPORT]
    for path in [*modules, *sorted((PACKAGE / "datasets").glob("*.py"))]:
        contents[path.relative_to(PACKAGE.parent).as_posix()] = path.read_bytes()
    for kind in datasets:
        for path in shipped_files(kind):
            contents[path.relative_to(BUNDLED).as_posix()] = path.read_bytes()

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in contents.items():
            archive.writestr(f"{name}/{member}", content)
    return packed.getvalue()


def shipped_files(kind: type[Record]) -> list[Path]:
    """The packaged files of a data set. There are none unless its license lets it ship."""
    return [BUNDLED / "data" / kind.name / names[0] for names in kind.files] if kind.ships else []
