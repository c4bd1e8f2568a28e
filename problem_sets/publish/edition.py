"""What to publish: a whole notebook, or some of its problems with the definitions they need."""

import copy
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from problem_sets.errors import ProblemSetsError
from problem_sets.notebook import (
    Place,
    exercises,
    find_notebook,
    global_names,
    marked_by,
    notebook_paths,
    places,
    problems,
    read_notebook,
    tags,
)

BORROWED = "## Definitions from other problems"


@dataclass(frozen=True)
class Edition:
    path: Path
    chosen: tuple[str, ...] = ()  # the problems of a homework; none for the whole notebook

    @property
    def name(self) -> str:
        """The stem of the files that are written."""
        if not self.chosen:
            return self.path.stem
        word = "problems" if len(self.chosen) > 1 else "problem"
        return "_".join([self.path.stem, word, *self.chosen])

    @property
    def subtitle(self) -> str:
        """Such as "Problems 3 and 7"; empty for the whole notebook."""
        if len(self.chosen) > 1:
            return f"Problems {', '.join(self.chosen[:-1])} and {self.chosen[-1]}"
        return f"Problem {self.chosen[0]}" if self.chosen else ""

    def notebook(self, wanted: Callable[[NotebookNode], bool] = lambda cell: True) -> NotebookNode:
        """The edition's cells. Other problems lend only what the `wanted` cells need."""
        whole = read_notebook(self.path)
        if not self.chosen:
            return whole
        return new_notebook(
            cells=self._select(list(places(whole)), wanted), metadata=whole.metadata
        )

    def _select(
        self, everything: list[Place], wanted: Callable[[NotebookNode], bool]
    ) -> list[NotebookNode]:
        set_up = [p.cell for p in everything if not p.problem and not p.closing]
        own = [p.cell for p in everything if p.problem in self.chosen]
        others = [p.cell for p in everything if p.problem and p.problem not in self.chosen]
        # A set-up cell that binds a name, such as a data set, is there only for that name.
        optional = [c for c in set_up if "definitions" not in tags(c) and global_names(c)[0]]
        optional += [c for c in others if "definitions" in tags(c)]
        needed = _closure([cell for cell in own if wanted(cell)], optional, others)

        cells = [c for c in set_up if c in needed or c not in optional]
        if cells:
            cells[0] = self._title(cells[0])
        borrowed = [cell for cell in others if cell in needed]
        if any(map(wanted, borrowed)):
            text = f"{BORROWED}\n\nThe problems below use these, from elsewhere in the set."
            cells += [new_markdown_cell(text, id="borrowed", metadata={"tags": ["given"]})]
        return [*cells, *borrowed, *own]

    def _title(self, cell: NotebookNode) -> NotebookNode:
        """The opening cell, with only the chosen problems in its table."""
        heading, *lines = cell.source.splitlines()
        rows = [re.match(r"\|.*?\]\(#Problem-(\w+)", line) for line in lines]
        kept = [s for s, row in zip(lines, rows, strict=True) if not row or row[1] in self.chosen]
        cell = copy.deepcopy(cell)
        cell.source = "\n".join([f"{heading}: {self.subtitle.lower()}", *kept])
        return cell


def parse_editions(root: Path, requests: Sequence[str]) -> list[Edition]:
    """Editions from requests such as `04` and `01:3,7`. No request means every notebook."""
    if not requests and not notebook_paths(root):
        raise ProblemSetsError(f"{root / 'notebooks'} has no notebook named like 01_name.ipynb.")
    editions = []
    for request in requests or [path.name[:2] for path in notebook_paths(root)]:
        number, colon, listed = request.partition(":")
        path = find_notebook(root, number)
        known = problems(read_notebook(path)) if colon else []
        asked = [problem.strip() for problem in listed.split(",")] if colon else []
        for problem in asked:
            if problem not in known:
                raise ProblemSetsError(
                    f"{path.name} has no problem {problem!r}. It has: {', '.join(known)}."
                )
        editions.append(Edition(path, tuple(problem for problem in known if problem in asked)))
    return list(dict.fromkeys(editions))


def _closure(
    start: list[NotebookNode], optional: list[NotebookNode], others: list[NotebookNode]
) -> list[NotebookNode]:
    """The optional cells whose names `start` uses, at any depth, and the checks that mark them."""
    binds = [(cell, global_names(cell)[0]) for cell in optional]
    needed: list[NotebookNode] = []
    waiting = list(start)
    while waiting:
        cell = waiting.pop()
        uses, asked = global_names(cell)[1], set(exercises([cell]))
        found = [other for other, bound in binds if bound & uses]
        found += [other for other in others if asked & set(marked_by(other))]
        found = [other for other in found if other not in needed]
        needed += found
        waiting += found
    return needed
