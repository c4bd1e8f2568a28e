"""The index pages. They list all that is in `build/`, whichever run made it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from problem_sets.cell import Cell
from problem_sets.publish.cells import image_html
from problem_sets.publish.edition import Edition
from problem_sets.publish.files import write_whole
from problem_sets.publish.page import render_page, title_of
from problem_sets.publish.prose import Prose
from problem_sets.publish.stored import data_used
from problem_sets.publish.tex import Typesetter


@dataclass(frozen=True)
class Entry:
    """What the index says of one edition. Its texts are Markdown, and `picture` is HTML."""

    name: str
    source: str
    title: str
    summary: str
    picture: str
    parts: int
    data: dict[str, dict[str, Any]]
    topics: list[tuple[str, str]]  # topic and part
    errata: list[tuple[str, str]]  # part and text

    @property
    def is_homework(self) -> bool:
        return self.name != self.source


def describe(edition: Edition, cells: list[Cell]) -> Entry:
    in_parts = [(cell.part, cell) for cell in cells if cell.part]
    paragraphs = cells[0].source.split("\n\n")
    figures = [
        (cell.node, output.data["image/png"])
        for cell in cells
        for output in cell.outputs
        if "image/png" in output.get("data", {}) and cell.role != "unseen"
    ]
    cover = max(figures, key=lambda figure: "cover" in figure[0].metadata, default=None)
    return Entry(
        name=edition.name,
        source=edition.book.path.stem,
        title=title_of(cells),
        summary=paragraphs[1] if len(paragraphs) > 1 else "",
        picture=str(image_html(cover[1], cover[0].metadata.alt)) if cover else "",
        parts=len({part for part, _ in in_parts}),
        data=json.loads(json.dumps(data_used(cells))),
        topics=[(t, part) for part, cell in in_parts for t in cell.node.metadata.get("topics", [])],
        errata=[(part, cell.source) for part, cell in in_parts if cell.role == "erratum"],
    )


def write_indexes(build: Path, entries: list[Entry], typesetter: Typesetter) -> None:
    sets = [entry for entry in entries if not entry.is_homework]
    built = {entry.name for entry in sets}

    def prose_for(entry: Entry) -> Prose:
        def resolve(other: str, anchor: str) -> str | None:
            name = other or entry.source
            return f"solutions/{name}.html#{anchor}".rstrip("#") if name in built else None

        return Prose(typesetter, resolve)

    topics: dict[str, list[tuple[Entry, str]]] = {}
    for entry in sets:
        for topic, part in entry.topics:
            topics.setdefault(topic, []).append((entry, part))
    index = render_page(
        "index.html",
        typesetter,
        title="Worked problem sets",
        sets=[(entry, prose_for(entry), Markup(entry.picture)) for entry in sets],
        homework=[(entry, prose_for(entry)) for entry in entries if entry.is_homework],
        topics=sorted(topics.items(), key=lambda item: item[0].casefold()),
    )
    write_whole(build / "index.html", index)

    unlinked = Prose(typesetter, lambda other, anchor: None)
    listed = [e for e in entries if (build / "student" / f"{e.name}.html").exists()]
    sheets = [(entry.name, entry.title, unlinked.html(entry.summary)) for entry in listed]
    student = render_page("student.html", typesetter, title="Problem sets", sheets=sheets)
    write_whole(build / "student" / "index.html", student)
