"""What several test modules share."""

from pathlib import Path

from nbformat.v4 import new_code_cell

from problem_sets.notebook import exercises, global_names, notebook_paths, tags
from problem_sets.publish.workbook import is_kept

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = notebook_paths(ROOT)
NUMBERS = [path.name[:2] for path in NOTEBOOKS]


def printed(notebook):
    """All that an executed notebook printed."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "".join(output.get("text", "") for output in outputs)


def paste_solutions(workbook, edition):
    """Put the solved exercises in a workbook, each after the private helpers that it uses."""
    solved = [cell for cell in edition.notebook().cells if "definitions" in tags(cell)]
    private = [cell for cell in solved if not is_kept(cell)]
    cells = []
    for cell in workbook.cells:
        if names := exercises([cell]):
            (cell,) = [other for other in solved if exercises([other]) == names]
            needed = [cell]
            for user in needed:  # The list grows until it holds all that its cells use.
                uses = global_names(user)[1]
                needed += [c for c in private if c not in needed and global_names(c)[0] & uses]
            cells += [new_code_cell(other.source) for other in private if other in needed]
        cells.append(cell)
    workbook.cells = cells
