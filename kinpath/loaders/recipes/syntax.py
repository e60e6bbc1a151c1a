"""A recipe's TOML, as editors on any system save it and as people paste it."""

import re
import tomllib
from typing import Any

from kinpath.errors import BadFile

_BACKSLASH = "Between double quotes a backslash is an escape. Write / in a path, or put the text in 'single quotes'."
_CONDITIONS = ("hide_when", "show_when")
"""Their keys are columns, one of which may be called `file`."""
_SLIPS = (
    (r"[=\[{,]\s*[“”„‘’]|[“”’]\s*(?:$|[,}\]])", 'It has curly quotes, as word processors type them. Use " instead.'),
    (r'"[^"]*\\', _BACKSLASH),
    ("[\u00a0\u202f\u200b]", "It has a no-break or invisible space, as copied text may. Type the line again."),
    ("^```", "Remove the lines that start with ```."),
    (r"=\s*(?:True|TRUE|False|FALSE|[Yy]es|[Nn]o)\b", "Write true or false, in lower case."),
    (r"=\s*[0-9]+,[0-9]", "Write a number with a decimal point and no commas."),
    (r"=\s*(?!true\b|false\b)[^\W\d]", 'Put text between "double quotes".'),
)


def parse(text: str, name: str) -> dict[str, Any]:
    """The tables of the recipe called `name`, with a slash between the folders of each `file`."""
    lines = re.split(r"\r\n?|\n", text)
    try:
        return _with_slashes(tomllib.loads("\n".join(lines)), name)
    except ValueError as error:
        at = re.search(r"at line (\d+),", str(error))
        line = lines[int(at[1]) - 1 if at else -1].strip(" \t")[:200]
        hint = next((f" {hint}" for slip, hint in _SLIPS if re.search(slip, line)), "")
        shown = "".join(letter if letter.isprintable() else " " for letter in line)
        raise BadFile(f"{name} is not valid TOML: {error}.{hint} The line is: {shown}") from None
    except RecursionError:
        raise BadFile(f"{name} is nested too deeply to be a recipe.") from None


def _with_slashes(table: dict[str, Any], name: str) -> dict[str, Any]:
    table = {
        key: _with_slashes(it, name) if isinstance(it, dict) and key not in _CONDITIONS else it
        for key, it in table.items()
    }
    if not isinstance(path := table.get("file"), str):
        return table
    if re.search(r"[\x00-\x1f]", path):  # "data\new.csv" is valid TOML, and holds a line break
        raise BadFile(f"{name}: the path {path!r} holds a control character. {_BACKSLASH}")
    return table | {"file": path.replace("\\", "/")}
