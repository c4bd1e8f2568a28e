"""Rewriting a notebook's stored outputs."""

from pathlib import Path

import nbformat

from problem_sets.datasets.record import ORIGINS
from problem_sets.errors import ProblemSetsError
from problem_sets.notebook import KERNEL, read_notebook, tags
from problem_sets.publish.files import write_whole
from problem_sets.publish.run import data_used, run_notebook


async def refresh(path: Path, env: dict[str, str]) -> None:
    """Run a notebook and store its outputs, if it ran on the data that its text describes."""
    before = path.read_bytes()
    notebook = await run_notebook(read_notebook(path), path.stem, path.parent, env)
    used = data_used(notebook)
    for facts in used.values():
        if not facts["reference"]:
            raise ProblemSetsError(
                f"{path.name} is unchanged: stored outputs must come from the data that the text "
                f"describes. {facts['notice']}"
            )
    for cell in notebook.cells:
        if "not-stored" in tags(cell):
            cell.outputs = []
    notebook.metadata.pop("widgets", None)
    notebook.metadata["kernelspec"] = KERNEL
    notebook.metadata["language_info"] = {"name": "python"}
    notebook.metadata[ORIGINS] = {name: facts["origin"] for name, facts in used.items()}
    if path.read_bytes() != before:
        raise ProblemSetsError(f"{path.name} was saved while it ran, so it is left as saved.")
    write_whole(path, nbformat.writes(notebook) + "\n")
