"""The student's notebook: statements, provided cells, empty exercises and room to answer."""

import ast
import re
from itertools import groupby

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from problem_sets.errors import ProblemSetsError
from problem_sets.notebook import HINT, KERNEL, exercises, marked_by, places, tags
from problem_sets.publish.edition import Edition
from problem_sets.publish.prose import anchor, anchors

_HOW_TO = """\
**How to use this workbook.** Write each answer in the cell left for it. In each exercise, replace
`raise NotImplementedError` with your code, run the cell, and run the check below it, which marks
your function or shows an input on which it fails. The cells after that use your functions. You can
run the whole notebook at any time; the last cell gives your score."""

_SCORE = """\
## Your score

This counts the latest run of each check. It does not mark the written answers."""


def is_kept(cell: NotebookNode) -> bool:
    """Only tagged cells reach students, so a forgotten tag hides a cell instead of leaking it."""
    kept, never = {"statement", "given", "exercise"}, {"erratum", "live-only"}
    return bool(tags(cell) & kept) and not tags(cell) & never


def make_workbook(edition: Edition) -> NotebookNode:
    solved = edition.notebook(wanted=is_kept)
    kept = [cell for cell in solved.cells if is_kept(cell)]
    names, targets = exercises(kept), anchors(kept)
    marked = {name for cell in kept for name in marked_by(cell)}
    if unmarked := [name for name in names if name not in marked]:
        raise ProblemSetsError(
            f'{edition.name}: no `given` cell has `with mark("{unmarked[0]}"):` for that exercise.'
        )

    cells = []
    for part, group in groupby(places(solved), key=lambda place: place.part):
        section = [place.cell for place in group]
        cells += [_student_cell(cell, targets) for cell in section if is_kept(cell)]
        if part and any(_is_experiment(cell) for cell in section):
            cells.append(new_code_cell(f"# Your own code for part {part}, if you need any."))
        if part:
            cells.append(new_markdown_cell(f"**Your answer to part {part}.**\n\n*Write it here.*"))

    start = f"from problem_sets.marking import start_workbook, tally\n\nstart_workbook({names!r})"
    cells[1:1] = [new_markdown_cell(_HOW_TO), new_code_cell(start)]
    cells += [new_markdown_cell(_SCORE), new_code_cell("tally()")]
    for position, cell in enumerate(cells):
        cell.id = f"cell-{position}"
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def stub(source: str) -> str:
    """An exercise cell with only the signature and the docstring of each function."""
    stubs = []
    for node in ast.parse(source).body:
        if not isinstance(node, ast.FunctionDef) or not ast.get_docstring(node):
            raise ProblemSetsError(
                "An `exercise` cell may hold only functions with docstrings, but one has: "
                + ast.unparse(node).splitlines()[0]
            )
        first = (node.decorator_list[0] if node.decorator_list else node).lineno
        docstring = node.body[0]
        *lines, last = source.split("\n")[first - 1 : docstring.end_lineno]
        last = last.encode()[: docstring.end_col_offset].decode()  # No code or comment after it.
        body = " " * docstring.col_offset + f'raise NotImplementedError("{node.name}")'
        stubs.append("\n".join([*lines, last, body]))
    return "\n\n\n".join(stubs)


def _is_experiment(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not tags(cell) & {"given", "check", "definitions"}


def _student_cell(cell: NotebookNode, targets: set[str]) -> NotebookNode:
    """A new cell with the source and tags alone: no output, description or attachment."""
    metadata = {"tags": sorted(tags(cell) - {"not-stored"})}
    if cell.cell_type == "code":
        source = stub(cell.source) if "exercise" in tags(cell) else cell.source
        return new_code_cell(source, metadata=metadata)

    def unlink(link: re.Match[str]) -> str:
        return link[0] if not link[2] and anchor(link[3] or "") in targets else link[1]

    source = re.sub(
        r"\[([^\[\]]*)\]\((?=[^)]*\.ipynb|#)([^)#]*)(?:#([^)]*))?\)", unlink, cell.source
    )
    if source.startswith(HINT):
        hint = source.removeprefix(HINT).strip()
        source = f"<details>\n<summary>Hint</summary>\n\n{hint}\n\n</details>"
    return new_markdown_cell(source, metadata=metadata)
