"""Printing pages to PDF with the user's Chromium or Chrome."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from problem_sets.errors import ProblemSetsError
from problem_sets.publish.files import write_whole

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pdf-header-footer",
)


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def print_page(browser: str, page: Path) -> Path:
    """Write the PDF beside the page."""
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    # Beside the page, since a browser from a Snap package cannot see the system's /tmp.
    with tempfile.TemporaryDirectory(dir=page.parent, ignore_cleanup_errors=True) as scratch:
        printed = Path(scratch, "page.pdf")
        command = [browser, *_FLAGS, f"--user-data-dir={scratch}", f"--print-to-pdf={printed}"]
        command += ["--no-sandbox"] if as_root else []  # Chromium refuses to start without it.
        try:
            run = subprocess.run([*command, page.as_uri()], capture_output=True, timeout=600)
        except subprocess.TimeoutExpired:
            raise ProblemSetsError(f"{browser} did not print {page} in ten minutes.") from None
        if not printed.exists():
            said = run.stderr.decode(errors="replace")[-500:]
            raise ProblemSetsError(f"{browser} did not print {page}. {said}")
        write_whole(page.with_suffix(".pdf"), printed.read_bytes())
    return page.with_suffix(".pdf")
