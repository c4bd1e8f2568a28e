"""Downloading a data set's published files: whole, verified, and never over a user's."""

import contextlib
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from problem_sets.datasets.record import Download, Record
from problem_sets.datasets.search import data_folders, find_files
from problem_sets.errors import DataError

PATIENCE = 4.0  # seconds for a host's first answer
TIMEOUT = (3, 30)  # seconds to connect, and of silence during a transfer

_silent_hosts: set[str] = set()  # Waiting for one of them once a run is enough.


class _UnavailableError(Exception):
    """No source delivered a file."""


def download_missing(kind: type[Record], root: Path) -> str | None:
    """Download a set into `root/data/NAME/`, unless any file of it is found in the search order.

    Returns one line on what happened, or None if there was nothing to do. Trouble with the
    network or the disk is reported in that line, and leaves no file behind.
    """
    folders = [*data_folders(), root / "data"]
    if not kind.downloads or _has_any_file(kind, folders):
        return None
    if os.environ.get("PROBLEM_SETS_OFFLINE", "") not in ("", "0"):
        return f"The {kind.name} data was not downloaded, because PROBLEM_SETS_OFFLINE is set."
    target = root / "data" / kind.name
    try:
        target.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=target.parent) as temporary:
            staging = Path(temporary, kind.name)
            staging.mkdir()
            for download in kind.downloads:
                _retrieve(download, staging)
            if _has_any_file(kind, folders):  # It arrived in the meantime.
                return None
            _install(staging, target)
    except _UnavailableError as error:
        return f"The {kind.name} data could not be downloaded: {error}."
    except OSError as error:
        return f"The {kind.name} data could not be saved in {target}: {error.strerror or error}."
    return f"Downloaded the {kind.name} data to {target}."


def _has_any_file(kind: type[Record], folders: list[Path]) -> bool:
    try:
        return find_files(kind, folders) is not None
    except DataError:  # An incomplete set is the user's too; loading it says what it lacks.
        return True


def _retrieve(download: Download, folder: Path) -> None:
    """Save a file from the first source that delivers it with the right checksum."""
    import pooch

    causes = []
    for url in download.urls:
        host = urlsplit(url).netloc
        if not _answers(url):
            causes.append(f"no connection to {host}")
            continue
        try:
            with _quiet():
                pooch.retrieve(
                    url,
                    f"sha256:{download.sha256}",
                    fname=download.name,
                    path=folder,
                    downloader=pooch.HTTPDownloader(timeout=TIMEOUT),
                )
        except ValueError:
            causes.append(f"{download.name} from {host} has the wrong checksum")
        except OSError as error:
            if not hasattr(error, "response"):  # The disk's error, not the network's.
                raise
            if error.response is None:
                causes.append(f"the transfer of {download.name} from {host} broke off")
            else:
                causes.append(f"{host} answered {error.response.status_code} for {download.name}")
        else:
            # pooch leaves a file that only its owner can read.
            (folder / download.name).chmod(folder.stat().st_mode & 0o666)
            return
    raise _UnavailableError("; ".join(dict.fromkeys(causes)))


def _answers(url: str) -> bool:
    """Whether the server answers at all, within `PATIENCE`.

    A request's own timeout does not cover the name lookup, and starts anew for each address of
    the host. On a network that drops packets that adds up to minutes, hence the thread.
    """
    import pooch

    host = urlsplit(url).netloc
    if host in _silent_hosts:
        return False
    answered = threading.Event()

    def ask() -> None:
        with contextlib.suppress(OSError, ValueError):
            pooch.HTTPDownloader(timeout=2 * PATIENCE)(url, None, None, check_only=True)
            answered.set()

    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(PATIENCE)
    if thread.is_alive() and not answered.is_set():
        _silent_hosts.add(host)
    return answered.is_set()


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    import pooch

    logger = pooch.get_logger()
    before, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = before


def _install(staging: Path, target: Path) -> None:
    """Put all the files in place, or none of them."""
    if not target.exists():
        staging.rename(target)
        return
    with contextlib.ExitStack() as undo:
        for file in sorted(staging.iterdir()):
            destination = target / file.name
            destination.touch(exist_ok=False)  # Claims the name, or fails if it is taken.
            undo.callback(destination.unlink, missing_ok=True)
            shutil.move(file, destination)
        undo.pop_all()
