"""A check module without the cases of the exercises that a workbook does not have."""

import ast
import re
from collections.abc import Collection, Iterable

from problem_sets.code import global_names, tree_of


def asked_for(sources: Iterable[str]) -> set[str]:
    """The names that code passes to `check`, or imports from the check modules."""
    pattern = r"\bcheck\([^)]*|^ *from (?:checks\b|\.)[\w.]* import (?:\([^)]*|.*)"
    return set(re.findall(r"\w+", " ".join(re.findall(pattern, "\n".join(sources), re.M))))


def trimmed(source: str, wanted: Collection[str]) -> str:
    """The module without the other cases, and without all that only those use."""
    body, lines = tree_of(source).body, source.split("\n")
    names = {node: global_names(ast.unparse(node)) for node in body}
    orphans, gone = {name for n in body if _is_case(n) for name in names[n][0]}, set[ast.stmt]()
    while unused := [
        node
        for node in set(body) - gone
        if names[node][0] and names[node][0] <= orphans - {"check", *wanted}
        if not any(names[node][0] & names[user][1] for user in set(body) - gone - {node})
    ]:
        gone.update(unused)
        orphans.update(name for node in unused for name in names[node][1])
    ends = [node.end_lineno for node in body]  # The comments above a statement go with it.
    pieces = [
        lines[a:b] for node, a, b in zip(body, [0, *ends], ends, strict=False) if node not in gone
    ]
    return (
        "".join(f"{line}\n" for piece in pieces for line in piece)
        if gone and len(set(ends)) == len(ends)
        else source
    )


def _is_case(node: ast.stmt) -> bool:
    decorators = node.decorator_list if isinstance(node, ast.FunctionDef) else []
    return any(ast.unparse(decorator).startswith("check.marks(") for decorator in decorators)
