"""Running a notebook in a kernel of the current interpreter."""

import asyncio
import copy
import os
import re
import subprocess
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from problem_sets.datasets.record import ORIGINS
from problem_sets.errors import ProblemSetsError
from problem_sets.notebook import places, tags

_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
)


def cores() -> int:
    """How many processors this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def kernel_environment(root: Path, threads: int) -> dict[str, str]:
    """The environment of a kernel that has `threads` processors and uses the root's helpers."""
    env = dict.fromkeys(_THREAD_LIMITS, str(threads)) | dict(os.environ)
    env.pop("MPLBACKEND", None)
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(root), env.get("PYTHONPATH")]))
    if named := env.get("PROBLEM_SETS_DATA"):
        env["PROBLEM_SETS_DATA"] = str(Path(named).expanduser().absolute())
    return env


async def run_notebook(
    source: NotebookNode, name: str, folder: Path, env: dict[str, str]
) -> NotebookNode:
    """A copy of the notebook with fresh outputs. The kernel is gone when this returns or raises."""
    notebook = copy.deepcopy(source)
    # With no folders to search, "python3" is this interpreter and never a stray installed kernel.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=manager, record_timing=False, store_widget_state=False)
    client.skip_cells_with_tag = ""
    # To imitate a slider's Output widget, nbclient sends on the socket where it awaits the cell's
    # reply. Such a send can use up ZeroMQ's one signal of that reply, and the wait never ends.
    client.widget_registry = {}
    try:
        await manager.start_kernel(
            cwd=str(folder),
            env=env,
            extra_arguments=["--HistoryManager.enabled=False"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        await client.async_start_new_kernel_client()
        for index, place in enumerate(places(notebook)):
            try:
                count = client.code_cells_executed + 1
                await client.async_execute_cell(place.cell, index, execution_count=count)
            except CellExecutionError as error:
                raise ProblemSetsError(_failure(f"{name}, {place}", place.cell, error)) from None
            except DeadKernelError:
                # nbclient reports its own cancellation as a dead kernel.
                if (task := asyncio.current_task()) and task.cancelling():
                    raise asyncio.CancelledError from None
                raise ProblemSetsError(f"{name}, {place}: the kernel died.") from None
            if place.cell.cell_type == "code":
                for output in place.cell.outputs:
                    output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
                live = "live-only" in tags(place.cell)
                place.cell.outputs = [] if live else _joined(place.cell.outputs)
    finally:
        if client.kc:
            client.kc.stop_channels()
        if manager.has_kernel:
            await manager.shutdown_kernel(now=True)
    return notebook


def _joined(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Printed text arrives in arbitrary pieces. Join neighbors, but never across a table."""
    joined: list[NotebookNode] = []
    for output in outputs:
        if joined and output.output_type == "stream" and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined


def _failure(where: str, cell: NotebookNode, error: CellExecutionError) -> str:
    if error.ename == "DataError":
        return f"{where}: {error.evalue}"
    lines = [line for output in cell.outputs for line in output.get("traceback", [])]
    trace = re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(lines))
    return f"{where}: {error.ename}: {error.evalue}\n\n{trace}"


def data_used(notebook: NotebookNode) -> dict[str, dict[str, Any]]:
    """What `announce` said of each data set in an executed notebook."""
    return {
        name: facts
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        for name, facts in output.get("metadata", {}).get(ORIGINS, {}).items()
    }
