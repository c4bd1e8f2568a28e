"""Reading a notebook's structure: its tags, problems, parts and exercises."""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from problem_sets.errors import ProblemSetsError

TAGS = frozenset(
    {"statement", "definitions", "exercise", "check", "given", "erratum", "live-only", "not-stored"}
    | {"further", "rubric"}
)
PART = "part:"
HINT = "**Hint.**"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}

_PROBLEM = re.compile(r"## Problem (\w+)\b")


@dataclass(frozen=True)
class Place:
    """A cell, with the problem and the part in which it lies."""

    cell: NotebookNode
    problem: str | None  # None in the set-up and in the closing section
    part: str | None  # None before a problem's first statement, too
    closing: bool

    def __str__(self) -> str:
        if self.part:
            return f"part {self.part}"
        if self.problem:
            return f"problem {self.problem}"
        return "the closing section" if self.closing else "the set-up"


def notebook_paths(root: Path) -> list[Path]:
    """The collection's notebooks: `notebooks/NN_name.ipynb`, less JupyterLab's `-Copy1` files."""
    found = sorted((root / "notebooks").glob("[0-9][0-9]_*.ipynb"))
    return [path for path in found if not re.search(r"-Copy\d+$", path.stem)]


def find_notebook(root: Path, number: str) -> Path:
    """The notebook with a given number, such as "04" or "4"."""
    paths = notebook_paths(root)
    matches = [path for path in paths if path.name[:2] == number.zfill(2)]
    if len(matches) > 1:
        names = " and ".join(path.name for path in matches)
        raise ProblemSetsError(f"{names} have the same number. Rename or move one of them.")
    if not matches:
        known = ", ".join(path.name[:2] for path in paths) or "none"
        raise ProblemSetsError(f"There is no notebook {number!r} in {root}. It has: {known}.")
    return matches[0]


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ProblemSetsError(f"{path} cannot be read as a notebook: {error}") from error


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def places(notebook: NotebookNode) -> Iterator[Place]:
    """Every cell in order. After the problems, any other `## ` heading starts the closing."""
    problem, part, closing = None, None, False
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            if heading := _PROBLEM.match(cell.source):
                problem, part, closing = heading[1], None, False
            elif problem:
                problem, part, closing = None, None, True
        if "statement" in tags(cell):
            part = next((tag.removeprefix(PART) for tag in tags(cell) if PART in tag), None)
        yield Place(cell, problem, part, closing)


def problems(notebook: NotebookNode) -> list[str]:
    return list(dict.fromkeys(place.problem for place in places(notebook) if place.problem))


def exercises(cells: Iterable[NotebookNode]) -> list[str]:
    """The names of the functions in `exercise` cells."""
    return [
        node.name
        for cell in cells
        if "exercise" in tags(cell)
        for node in ast.parse(cell.source).body
        if isinstance(node, ast.FunctionDef)
    ]


def marked_by(cell: NotebookNode) -> list[str]:
    """The exercises that a cell marks."""
    found = re.findall(r"\bmark\([\"'](\w+)[\"']\)|^check\((\w+)\)", cell.source, re.M)
    return [a or b for a, b in found] if cell.cell_type == "code" else []


def global_names(cell: NotebookNode) -> tuple[set[str], set[str]]:
    """The global names that a cell binds, and those that it uses."""
    if cell.cell_type != "code":
        return set(), set()
    try:
        module = symtable.symtable(cell.source, "cell", "exec")
    except SyntaxError as error:
        raise ProblemSetsError(f"A cell is not plain Python: {error.msg}: {error.text}") from None
    bound = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
    used, scopes = set(), [module]
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global()}
    internal = {"__conditional_annotations__"}  # Python 3.14 adds it for annotated assignments.
    return bound - internal, used - internal
