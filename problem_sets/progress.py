"""Where a student stands in a workbook: the verdicts, kept true as cells are run, and the tally."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal

from IPython.core.getipython import get_ipython

from problem_sets.guard import time_limit

Verdict = Literal["correct", "wrong", "not attempted", "not checked"]

# A workbook's cells name their part under this key of their metadata, and their role in it.
KEY = "problem_sets"
BLANK = "*Write it here.*"


class NotRunError(NotImplementedError):
    """An exercise was called whose cell has not been run, or has an error."""


class Progress:
    def __init__(self, exercises: Iterable[str], file: str | None) -> None:
        self.verdicts: dict[str, Verdict] = dict.fromkeys(exercises, "not attempted")
        self.returns: dict[str, object] = {}  # the kind of each checked exercise's result
        self.stopped: set[str] = set()  # exercises that are not to be called again
        self.held_up: dict[str, list[str]] = {}  # a missing result, and the exercises behind it
        self._broken: dict[str, str] = {}  # an exercise, and the error in its cell
        self._defined_by: dict[str, list[str]] = {}  # a cell's id, and the exercises last in it
        opened = Path(os.environ.get("JPY_SESSION_NAME", "")).name  # It may be a renamed copy.
        file = opened if file and opened.endswith(".ipynb") and Path(opened).is_file() else file
        self._file = Path(file).absolute() if file else None
        self._hooks = ExitStack()

    def watch(self, seconds: float) -> None:
        """Follow the cells that define exercises, so that no verdict outlives its function."""
        if (shell := get_ipython()) is None:
            return
        names, limit, editing = shell.user_ns, ExitStack(), list[str]()
        names.update({name: _not_run(name) for name in self.verdicts})
        ours: dict[str, Any] = {}

        def before(cell: Any) -> None:  # noqa: ANN401
            defined = re.findall(r"^(?:def +)?(\w+) *[(=]", cell.raw_cell, re.M)
            calls = re.findall(r"^(\w+) *\(", cell.raw_cell, re.M)
            editing[:] = [n for n in self.verdicts if defined.count(n) > calls.count(n)]
            lost = [n for n in self._defined_by.get(cell.cell_id, []) if n not in editing]
            if cell.cell_id:
                self._defined_by[cell.cell_id] = list(editing)
            for name in [*editing, *lost]:
                self.verdicts[name] = "not checked"
                self.stopped.discard(name)
                self._broken.pop(name, None)
            editing.extend(lost)
            ours.update({name: names.get(name) for name in editing})
            if editing:
                limit.enter_context(time_limit(seconds))

        def after(result: Any) -> None:  # noqa: ANN401
            limit.close()
            if hasattr(names.get("check"), "marks"):
                names["_workbook_check"] = names["check"]
            error = result and (result.error_before_exec or result.error_in_exec)
            for name in editing:
                if error and names.get(name) is ours[name]:  # The definition was not reached.
                    names[name], self.verdicts[name] = _not_run(name), "wrong"
                    self._broken[name] = f"{type(error).__name__}: {error}"

        def unshadow(lines: list[str]) -> list[str]:
            """Lets a student call a helper of their own `check`."""
            if hasattr(names.get("check"), "marks") or "_workbook_check" not in names:
                return lines
            call = re.compile(rf"^check(?=\(({'|'.join(self.verdicts)})\))")
            return [call.sub("_workbook_check", line) for line in lines]

        for event, hook in [("pre_run_cell", before), ("post_run_cell", after)]:
            shell.events.register(event, hook)
            self._hooks.callback(shell.events.unregister, event, hook)
        shell.input_transformers_post.append(unshadow)
        self._hooks.callback(shell.input_transformers_post.remove, unshadow)

    def unwatch(self) -> None:
        self._hooks.close()

    def state(self, name: str) -> str:
        if name in self.stopped:
            return "its check was stopped"
        return "its cell has an error" if name in self._broken else self.verdicts.get(name, "")

    def why_not_run(self, name: str, missing: str) -> tuple[Verdict, str]:
        """The verdict on `name`, when the function `missing` is not defined."""
        if missing != name:
            return "not attempted", f"It needs {missing} first."
        if name in self._broken:
            return "wrong", f"Its cell has an error. {self._broken[name]}"
        return "not attempted", "Run the cell that defines it."

    def awaited(self, error: BaseException, exercises: Sequence[str]) -> list[str]:
        """The exercises for want of which a cell failed."""
        if isinstance(error, NotImplementedError) and str(error) in self.verdicts:
            return [str(error)]
        if isinstance(error, NameError):
            behind = self.held_up.get(error.name or "", [] if self._file else exercises)
            return [name for name in behind if self.verdicts.get(name, "correct") != "correct"]
        return []

    def where_defined(self, name: str | None) -> str:
        """A line on the provided cell that binds a missing name, if there is one."""
        binds = (
            rf"^ *(?:(?:def|class) {name}\b|[\w, ]*\b{name}\b[\w, ]*=[^=]|.*import .*\b{name}\b)"
        )
        for part, role, source in self._saved_cells():
            if role == "given" and re.search(binds, source, re.M):
                where = f"part {part}" if part else "the set-up or the problem's opening"
                first = source.strip().splitlines()[0]
                return f"\nRun the cell of {where} that defines {name}. It starts: {first}"
        return ""

    def tally(self) -> str:
        rows: dict[str, list[str]] = {}
        listed, blank = set(), []
        for part, role, source in self._saved_cells():
            if role.startswith("exercise:"):
                own = [name for name in role.partition(":")[2].split() if name in self.verdicts]
                rows.setdefault(part, []).extend(f"{name} {self.verdicts[name]}" for name in own)
                listed.update(own)
            elif role == "answer":
                text = re.sub(r"^\*\*Your answer.*?\*\*", "", source).replace(BLANK, "")
                blank += [] if text.strip() else [part]
                rows.setdefault(part, []).append(f"answer {'written' if text.strip() else 'blank'}")
        lines = [f"{f'Part {p}' if p else 'Other':<10} {'; '.join(r)}" for p, r in rows.items()]
        lines += [f"{name}  {v}" for name, v in self.verdicts.items() if name not in listed]
        counts = Counter(self.verdicts.values())
        lines.append(
            f"\nScore: {counts.pop('correct', 0)} of {len(self.verdicts)} exercises correct."
        )
        if counts:
            lines.append(f"The others: {', '.join(f'{n} {v}' for v, n in counts.items())}.")
        if self._file and rows:
            lines.append(
                f"Written answers still blank in the saved {self._file.name}: {len(blank)}."
            )
        elif self._file:
            lines.append(f"Written answers are not counted: {self._file.name} was not found.")
        return "\n".join([*lines, "Proofs and other written answers are not marked."]).strip()

    def _saved_cells(self) -> Iterator[tuple[str, str, str]]:
        """The part, role and text of each of the workbook's cells, as it was last saved."""
        if not (self._file and self._file.is_file()):
            return
        for cell in json.loads(self._file.read_bytes())["cells"]:
            if facts := cell["metadata"].get(KEY):
                yield facts["part"], facts["role"], "".join(cell["source"])


def _not_run(name: str) -> Callable[..., None]:
    def missing(*arguments: object, **keywords: object) -> None:
        raise NotRunError(name)

    missing.__name__ = name
    return missing
