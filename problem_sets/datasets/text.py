"""Reading tables from text files. What could be read in two ways is refused, with the line."""

import csv
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from problem_sets.errors import DataError

MAX_BYTES = 50_000_000
MAX_LINES = 2_000_000

_MISSING = re.compile(r"|na|n/a|<na>|null|none|missing|#n/a|#\S+[!?]", re.IGNORECASE)
_COMMENT = re.compile(r"\s*[#%]+(\s|$)")
_COMMA_IN_NUMBER = re.compile(r"[-+]?[\d.]*,\d[\d.,]*([eE][-+]?\d+)?")
_ROW_NAMES = ("", "row.names", "unnamed: 0", "index")


@dataclass(frozen=True)
class Table:
    """The cells of a text file: rows of equal length, each with its line number, and any header."""

    path: Path
    header: list[str] | None
    rows: list[list[str]]
    lines: list[int]

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def error(self, row: int, cause: str) -> DataError:
        return DataError(f"{self.path}, line {self.lines[row]}: {cause}")

    def numbers(self, columns: Sequence[int]) -> NDArray[np.float64]:
        """The given columns, which must hold finite numbers."""
        cells = (row[j] for row in self.rows for j in columns)
        values = np.fromiter(map(_number, cells), np.float64).reshape(len(self.rows), -1)
        if not np.isfinite(values).all():
            i, j = np.argwhere(~np.isfinite(values))[0]
            raise self.error(i, f"column {columns[j] + 1} {_fault(self.rows[i][columns[j]])}")
        return values

    def matrix(self) -> NDArray[np.float64]:
        """All columns as numbers, without a column that the header marks as row numbers."""
        first = [row[0] for row in self.rows]
        if self.header and self.width > 1 and self.header[0].lower() in _ROW_NAMES:
            if all(map(str.isdecimal, first)) and len(set(first)) == len(first):
                return self.numbers(range(1, self.width))
            if not self.header[0]:
                raise self.error(
                    0,
                    "column 1 has no name in the header. Name it, or delete it if it is an index.",
                )
        values = self.numbers(range(self.width))
        if self.width > 1 and len(values) > 2 and _counts(values[:, 0].tolist()):
            raise self.error(
                0,
                f"column 1 counts {', '.join(first[:3])} and so on, like an index. Delete it, or "
                "move it to another place if it is data.",
            )
        return values


def read_numbers(path: Path) -> NDArray[np.float64]:
    """A file of finite numbers, as a 2-D array with one row a line."""
    return read_table(path).matrix()


def read_table(path: Path, rows_expected: int | None = None) -> Table:
    """Split a file at spaces, tabs, commas or semicolons, skipping blank lines and comments.

    A first row such as `0` may be a column number. It is data if that makes `rows_expected` rows.
    """
    numbers, lines = _content(path)
    separator = statistics.mode(map(_separator, lines[1:10] or lines))
    try:
        rows = [_split(line, separator) for line in lines]
        if separator == " " and "\t" in lines[0]:
            # Between tabs, a header's names may contain spaces, and its first may be blank.
            names = _split(lines[0], "\t")
            if len(names) == len(rows[-1]) and (not names[0] or all(map(_is_name, names))):
                rows[0] = names
    except csv.Error as error:
        raise DataError(f"{path} is not a table: {error}.") from error

    table = Table(path, None, rows, numbers)
    if _has_header(table, rows_expected):
        if len(rows) == 1:
            raise table.error(0, "this looks like a header, but no rows of numbers follow it.")
        header = rows[0]
        split_number = separator == "," and len(header) == 1 and '"' not in lines[1]
        if len(header) == len(rows[1]) - 1 and rows[1][0].isdecimal() and not split_number:
            header = ["", *header]  # R gives its column of row names no heading.
        table = Table(path, header, rows[1:], numbers[1:])
    elif separator == ",":
        _refuse_split_numbers(table, lines)
    _require_rectangle(table, numbers[0])
    return table


def check_size(path: Path) -> None:
    """Refuse a file that is too large, before reading any of it."""
    try:
        size = path.stat().st_size
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}.") from error
    if size > MAX_BYTES:
        raise DataError(
            f"{path} has {size:,} bytes, and the limit is {MAX_BYTES // 10**6} MB. Use part of it."
        )


def _content(path: Path) -> tuple[list[int], list[str]]:
    """The numbers and the text of the lines that hold cells."""
    check_size(path)
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise DataError(f"{path} is not UTF-8 text. Save it as plain text in UTF-8.") from error
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}.") from error
    if text.count("\n") > MAX_LINES:
        raise DataError(f"{path} is over the limit of {MAX_LINES:,} lines. Use part of it.")
    text = text.replace("\N{MINUS SIGN}", "-")
    lines = text.rstrip(",; \t\n").split("\n")  # Spreadsheets end in rows of empty cells.
    kept = [i for i, line in enumerate(lines) if line.strip() and not _COMMENT.match(line)]
    if not kept:
        raise DataError(f"{path} is empty.")
    return [i + 1 for i in kept], [lines[i] for i in kept]


def _separator(line: str) -> str:
    if ";" in line:
        return ";"
    # In "1,5 2,5" the commas lie inside the cells.
    return "," if "," in line and not re.search(r"[^,\s]\s+[^,\s]", line) else " "


def _split(line: str, separator: str) -> list[str]:
    """The cells of a line, without empty ones at its end."""
    if separator == " ":
        if '"' not in line:
            return line.split()
        line = " ".join(line.split())
    if '"' in line:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(separator)
    cells = [cell.strip() for cell in cells]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return cells


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan


def _is_name(cell: str) -> bool:
    """Whether a cell is a word, and not a number, a mistyped one or a mark for a missing one."""
    return bool(
        re.match(r"[^\w]*[^\W\d]", cell)
        and not _MISSING.fullmatch(cell)
        and not _is_infinite_or_nan(cell)
    )


def _is_infinite_or_nan(cell: str) -> bool:
    return cell.lower().lstrip("+-") in ("nan", "inf", "infinity") or np.isinf(_number(cell))


def _counts(values: list[float]) -> bool:
    return values[0] in (0, 1) and all(v == values[0] + i for i, v in enumerate(values))


def _fault(cell: str) -> str:
    """What is wrong with a cell that should hold a number."""
    if not cell:
        return "is empty."
    shown = repr(cell if len(cell) <= 40 else cell[:40] + "...")
    if _is_infinite_or_nan(cell):
        return f"holds {shown}, which is not finite."
    if _COMMA_IN_NUMBER.fullmatch(cell):
        return (
            f"holds {shown}, with a decimal comma or a thousands separator. Write numbers as in "
            "1234.5, and keep to one separator between them."
        )
    return f"holds {shown}, which is not a number."


def _has_header(table: Table, rows_expected: int | None) -> bool:
    first = table.rows[0]
    named = first[1:] if len(first) > 1 and not first[0] else first
    if all(map(_is_name, named)):
        return True
    if all(map(str.isdecimal, named)) and _counts([float(cell) for cell in named]):
        if not first[0]:
            return True  # As pandas writes it: ",0,1,2", with the index below the blank.
        if len(table.rows) not in (1, rows_expected) and first != ["1"]:
            raise table.error(
                0,
                f"the row that starts {' '.join(first[:4])} may be column numbers or data. Delete "
                "it if it is a header, or put a row of names above it if it is data.",
            )
    below = table.rows[1] if len(table.rows) > 1 else []
    for j, (cell, lower) in enumerate(zip(first, below, strict=False)):
        if _is_name(cell) and not _is_name(lower):
            raise table.error(
                0,
                f"the first row is partly numbers and partly not: column {j + 1} {_fault(cell)} "
                "Make it a header with a name for each column, or a row of numbers.",
            )
    return False


def _refuse_split_numbers(table: Table, lines: list[str]) -> None:
    """Refuse a file without a header whose commas may lie inside its numbers."""
    advice = (
        "may be one number with a decimal comma or a thousands separator, or two numbers. Write "
        "numbers as in 1234.5, or add a header row if the commas do separate columns."
    )
    one_number = re.compile(r"[-+]?(\d+(,\d+([eE][-+]?\d+)?)?|\d{1,3}(,\d{3})+(\.\d+)?)")
    if all(one_number.fullmatch(line.strip()) for line in lines):
        i = next(i for i, line in enumerate(lines) if "," in line)
        raise table.error(i, f"{lines[i].strip()[:40]!r} {advice}")
    if any("." in line for line in lines):
        return
    for i, line in enumerate(lines):
        if match := re.search(r"-?\d+,0\d+|-0,\d+", line):  # No whole number is written so.
            raise table.error(i, f"{match[0]!r} {advice}")
    if all(re.fullmatch(r"\s*-?\d+,\d(,\s*-?\d+,\d)*\s*", line) for line in lines):
        raise table.error(0, f"{','.join(table.rows[0][:2])!r} {advice}")


def _require_rectangle(table: Table, first_line: int) -> None:
    width = statistics.mode(map(len, table.rows))
    if table.header is not None and len(table.header) != width:
        raise DataError(
            f"{table.path}, line {first_line}: the header has {_some(len(table.header), 'name')}, "
            f"but the rows have {_some(width, 'cell')}. Look for a title, an empty column, a "
            "decimal comma, or a name that contains a space and needs quotes."
        )
    for i, row in enumerate(table.rows):
        if not any(row):
            raise table.error(i, "every cell is empty. Fill the row in, or delete it.")
        if len(row) != width:
            raise table.error(
                i,
                f"the row has {_some(len(row), 'cell')}, but others have {width}. "
                "Look for a missing value, a decimal comma, a title or a cut-off file.",
            )


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
