"""The build: run each edition, write its three files, and then the indexes."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from nbformat import NotebookNode

from problem_sets.publish.archive import make_archive
from problem_sets.publish.edition import Edition
from problem_sets.publish.files import write_whole
from problem_sets.publish.handout import make_handout
from problem_sets.publish.index import Entry, save_entry, write_indexes
from problem_sets.publish.page import title_of
from problem_sets.publish.questions import make_questions
from problem_sets.publish.run import run_notebook
from problem_sets.publish.tex import Typesetter
from problem_sets.publish.together import run_together
from problem_sets.publish.workbook import make_workbook


def build(root: Path, editions: Sequence[Edition]) -> list[Entry]:
    """Write `build/` under the root. A file is replaced only by a whole new one."""
    folder = root / "build"
    handouts = {path.stem for path in (folder / "solutions").glob("*.html")}
    handouts |= {edition.name for edition in editions}
    entries: list[Entry] = []

    def publish(edition: Edition, executed: NotebookNode) -> None:
        # A homework's handout must not lead to the solutions of later weeks.
        name, neighbors = edition.name, set() if edition.chosen else handouts
        workbook = make_workbook(edition)
        files: dict[str, str | bytes] = {
            f"solutions/{name}.html": make_handout(name, executed, typesetter, neighbors),
            f"student/{name}.html": make_questions(edition, typesetter),
            f"student/{name}.zip": make_archive(name, title_of(executed, name), workbook, root),
        }
        for file, content in files.items():
            write_whole(folder / file, content)
            (folder / file).with_suffix(".pdf").unlink(
                missing_ok=True
            )  # Printed from the old page.
        entries.append(save_entry(folder, edition, executed))

    async def job(edition: Edition, env: dict[str, str]) -> None:
        print(f"{edition.name}: running", flush=True)
        start = time.perf_counter()
        executed = await run_notebook(edition.notebook(), edition.name, edition.path.parent, env)
        await asyncio.wrap_future(writer.submit(publish, edition, executed))
        seconds, count = time.perf_counter() - start, f"{len(entries)} of {len(editions)}"
        print(f"{edition.name}: done in {seconds:.0f} s ({count})", flush=True)

    with Typesetter() as typesetter:
        try:
            with ThreadPoolExecutor(max_workers=1) as writer:
                run_together(root, editions, job)
        finally:
            if entries:
                write_indexes(folder, typesetter)
    return entries
