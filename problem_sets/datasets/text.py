"""Finding the table in a text file, for NumPy to parse. What is ambiguous is refused."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import compress, islice, takewhile
from pathlib import Path
from statistics import mode
from typing import Any
from unicodedata import normalize

import numpy as np
from charset_normalizer import from_bytes

from problem_sets.datasets.record import reading, require

_SAMPLE = 100  # lines from which the layout is judged
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "latin_1"]  # The last reads any code page's numbers.
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+|\.)?|[.,]\d+)([eE][-+]?\d+)?")
_MISSING = r"(?i:[-+]?(?:nan|inf|infinity)|n/?a|<na>|null|none|missing|#n/?[adv]\b|#[^\s,;]+[!?])"
_LABEL = re.compile(rf"(?!{_MISSING}$)\W*[^\W\d]|\d+([-/.])\d\d?\1\d|\d+:\d\d")  # word, date, time
_COMMENT = re.compile(rf"\s*(?!{_MISSING})[#%]+")
_COMMAS = "a comma could be a decimal comma or a separator. Write numbers as in 1234.5."

Columns = list[tuple[str, np.ndarray]]


class _Text:
    def __init__(self, path: Path) -> None:
        require(path.stat().st_size <= 50e6, path, "the limit is 50 MB. Use part of the file.")
        self.path, self.data = path, path.read_bytes()
        self.encoding = from_bytes(self.data, cp_isolation=_ENCODINGS, threshold=np.inf)[0].encoding

    def raw(self, start: int) -> Iterator[str]:
        return islice(io.TextIOWrapper(io.BytesIO(self.data), self.encoding), start - 1, None)

    def lines(self, start: int = 1, comments: bool = False) -> Iterator[tuple[int, str]]:
        """The lines that hold cells, with their numbers, and without empty cells at their ends."""
        for n, line in enumerate(self.raw(start), start):
            if not line.isascii():
                line = normalize("NFKC", line).replace("\N{MINUS SIGN}", "-").lstrip("\ufeff")
            if '"' in line:
                line = re.sub(r'([,;])\s+"', r'\1"', line.lstrip(" "))
            if (line := line.rstrip(",; \t\n")) and (comments or not _COMMENT.match(line)):
                yield n, line


def read_table(path: Path, length: int = 1, numeric: str = ".*") -> Columns:
    """Each column's name, in lower case or empty, and its finite floats or else its strings.

    A first row such as `0 1 2` is column numbers, unless it is needed to make `length` rows. A
    marked column of row numbers is left out. Only columns whose names match `numeric` are parsed.
    """
    with reading(path, "a table in plain text"):
        text = _Text(path)
        head = dict(islice(text.lines(), _SAMPLE))
        separator = _separator(path, list(head.values()))
        start, width, rows = _body(path, head, separator)
        above = [line for _, line in takewhile(lambda x: x[0] < start, text.lines(comments=True))]
        firsts = [row[0] for row in rows]
        quoted = all(line[0] == '"' for line in [*above[-1:], head[start]])
        names = _names(above, width, separator, row_names=quoted or _counts(firsts))
        floats = [
            bool(re.fullmatch(numeric, name))
            and any(row[j] and not _LABEL.match(row[j]) for row in rows if j < len(row))
            for j, name in enumerate(names)
        ]
        columns = _parse(text, start, separator, floats)
    top, headed = list(compress(rows[0], floats)), any(names) and start - 1 in head
    if _counts(top) and top != ["1"] and not headed and len(columns[0]) not in (1, length):
        require(top[1:], path, "the first 0 may be a header. Delete it, or put a name above it.")
        columns = [column[1:] for column in columns]
    marked = any(names[1:]) and names[0] in ("", "row.names", "unnamed: 0", "index")
    index = marked and all(map(str.isdecimal, firsts)) and len(set(firsts)) == len(firsts)
    return list(zip(names, columns, strict=True))[index:]


def _parse(text: _Text, start: int, separator: str | None, floats: list[bool]) -> list[np.ndarray]:
    def load(lines: Iterator[str], number: Callable[[str], float] | None) -> list[np.ndarray]:
        kinds = [(str(j), float if is_float else object) for j, is_float in enumerate(floats)]
        converters: Any = {j: number for j, is_float in enumerate(floats) if is_float and number}
        table = np.loadtxt(lines, kinds, None, separator, converters, ndmin=1, quotechar='"')
        columns = [table[name] for name, _ in kinds]
        if not all(np.isfinite(column).all() for column in compress(columns, floats)):
            raise ValueError("a number is not finite")
        return columns

    if all(floats):
        with suppress(ValueError):  # Most files need no tidying, which costs as much as parsing.
            return load(text.raw(start), None)
    mark = re.compile(r'\d,\d[^,"]*"' if separator == "," else r",\d")  # of a decimal comma
    marked = (x for _, x in text.lines(start) if (separator != "," or '"' in x) and mark.search(x))
    cells = [cell for line in islice(marked, _SAMPLE) for cell in _split(line, separator)]
    commas = [cell for cell in cells if "," in cell and _NUMBER.fullmatch(cell)]
    if commas and separator != ";":  # Is 1,234 more than a thousand?
        require(
            not all(re.fullmatch(r"-?[1-9]\d?\d?,\d{3}", c) for c in commas), text.path, _COMMAS
        )

    def number(cell: str) -> float:
        return np.nan if commas and "." in cell else float(cell.replace(",", "."))

    try:
        return load((line for _, line in text.lines(start)), number if commas else None)
    except ValueError:
        like = "1234,5" if commas else "1234.5"
        for n, line in text.lines(start):  # Slowly, to say where.
            row, where = _split(line, separator), f"{text.path}, line {n}"
            require(len(row) == len(floats), where, f"its width is {len(row)}, not {len(floats)}.")
            for j, cell in compress(enumerate(row, 1), floats):
                fault = f"column {j} holds {cell[:40]!r}, not a finite number like {like}."
                require(_NUMBER.fullmatch(cell) and np.isfinite(number(cell)), where, fault)
        raise


def _split(line: str, separator: str | None) -> list[str]:
    line = line if separator else " ".join(line.split())
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator or " "))]


def _counts(cells: list[str]) -> bool:
    return any(cells == [str(first + j) for j in range(len(cells))] for first in (0, 1))


def _separator(path: Path, head: list[str]) -> str | None:
    """A semicolon, a comma, or None for spaces and tabs."""
    head = [re.sub(r'"[^"]*"', "q", line).strip() for line in head]
    gap = re.compile(r"[^,\s]\s+(?!\d+:\d|[AP]M)[^,\s]")  # as in "1,5 2,5", but not in a time stamp
    votes = [";" if ";" in x else "," if "," in x and not gap.search(x) else None for x in head]
    if (separator := mode(votes[::-1] or [None])) != ",":
        return separator
    # Lines such as "1,5" are one number or two, and lines such as "1,5,2,5" two or four.
    pair = r"[-+]?\d+,\d+([eE][-+]?\d+)?"
    pairs = list(takewhile(re.compile(rf"-?\d+|{pair}(, ?{pair})*").fullmatch, head[::-1]))
    header, body = head[-len(pairs) - 1] if len(pairs) < len(head) else "", "\n".join(pairs)
    count = max((line.count(",") for line in pairs), default=0)
    if len(re.findall(r",\S" if count == 1 else ",", header)) < count:
        decimal = re.search(r"\d,0\d|-0,\d|[eE]|^-?\d+$", body, re.M)  # not as whole numbers are
        if count == 1 and decimal:
            return None
        whole = not decimal and "," not in header and re.search(r",\d\d+$", body, re.M)
        require(count > 1 and whole, path, _COMMAS)
    # And "1,234.5" is one number or two, unless a header has two names.
    grouped = all(re.fullmatch(r"-?\d{1,3}(,\d{3})+\.\d+", line) for line in head[1:] or head)
    require(not grouped or (head[1:] and re.search(r"[^\W\d],", head[0])), path, _COMMAS)
    return ","


def _body(
    path: Path, head: dict[int, str], separator: str | None
) -> tuple[int, int, list[list[str]]]:
    """The first line of data, the table's width, and the cells of its first rows."""
    tabbed = {n for n, x in head.items() if all(map(_LABEL.match, x.strip().split("\t")))}
    rows = {n: _split(x, "\t" if n in tabbed and "\t" in x else separator) for n, x in head.items()}
    shapes = {n: tuple(bool(_NUMBER.fullmatch(cell)) for cell in row) for n, row in rows.items()}
    require(any(map(any, shapes.values())), path, "it has no rows of numbers such as 1234.5.")
    usual = mode(shape for shape in reversed(shapes.values()) if any(shape))

    def is_data(n: int) -> bool:
        """Whether a line is a row, perhaps a faulty one, and not a title or a header."""
        numbers = [cell for cell in rows[n] if _NUMBER.fullmatch(cell)]
        if numbers and _counts(numbers) and len(numbers) == len(usual) - 1:
            return False  # It numbers the columns that follow an index.
        if any(map(_LABEL.match, rows[n])):
            alike = shapes[n][: len(usual)] == usual[: len(shapes[n])]
            return any(shapes[n]) and (alike or len(shapes[n]) == len(usual))
        return bool(re.search(r"\w", head[n]))

    first = min(n for n in rows if shapes[n] == usual)
    start = min([first, *takewhile(is_data, [n for n in reversed(rows) if n < first])])
    return start, len(usual), [row for n, row in rows.items() if n >= start]


def _names(above: list[str], width: int, separator: str | None, row_names: bool) -> list[str]:
    """The last line above the data with a name for each column, be it a comment."""
    headers = []
    for line in reversed(above):
        comment = _COMMENT.match(line)
        tab = "\t" if "\t" in line and not separator else separator
        for between in (",", tab, separator, None) if comment else (tab, separator):
            names = _split(line[comment.end() if comment else 0 :].lower(), between)
            if len(names) == width - 1 and row_names and not comment:
                names = ["", *names]  # R gives its row names no heading.
            headers += [names] if len(names) == width else []
    # A row of units repeats itself, and the row of names above it does not.
    return max(headers, key=lambda names: len(set(names)), default=[""] * width)
