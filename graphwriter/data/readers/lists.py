"""Triples as language models print them: in brackets, numbered or bulleted, between lines of prose."""

import re
from collections.abc import Sequence

from graphwriter.data.example import Triple
from graphwriter.data.readers.base import InputFile
from graphwriter.data.readers.headers import TOP_ROWS
from graphwriter.data.readers.roles import triple_columns
from graphwriter.data.readers.table import Row, columns_of
from graphwriter.errors import DataError

_MARKER = re.compile(r"[-*+•–]\s+|(?i:triplet? ?)?[(\[]?(\d+)[.):\]](?:\s+|(?=[(\[<]))")
_BRACKETS = ("()", "[]", "<>", "{}", "⟨⟩", "（）")
_QUOTED = r"\"[^\"]*\"|“[^“”]*”|(?<!\w)'(?:[^']|(?<=\w)'(?=\w))*'(?!\w)"
_ENCLOSED = re.compile(rf"{_QUOTED}|\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")
_BETWEEN_TRIPLES = re.compile(r"(?<=[)\]>}])[,; ]{0,4}(?=[(\[<{])")
# Those that a name is least likely to hold come first.
_SEPARATORS = [re.compile(each) for each in (r"\t", r"\|", r"--?>|→", r";", r", ", r"[,，]", r" [-–—]{1,2} ")]
_TABLE_ROW = re.compile(r"[\t|]|[,;]\S|[,;][^,;]*[,;][^,;]*[^:*,;]$")
# A list that was saved as a table with every field in quotes: whole lines, or the pieces between its separators.
_ALL_QUOTED = re.compile(r'"[^"]*"|"[^",;|\t]*"(?:[,;|\t]"[^",;|\t]*")+')
_LABELLED_ARROW = re.compile(r"([^,;|\t]+?)(?:--?\[:?| --)([\w ]+)\]?--?>(.+)")
_LABELLED = re.compile(r"[\"'*]*(\w+)[\"'*]*\s*[:=]\**\s*(.+)")


def listed_rows(lines: Sequence[str], source: InputFile) -> list[Row] | None:
    """The rows of a list of triples. None if the lines are no such list."""
    top = [line.strip() for line in lines[: 3 * TOP_ROWS] if line.strip()]
    if top and all(map(_ALL_QUOTED.fullmatch, top)):
        lines, top = ([_unsaved(line) for line in each] for each in (lines, top))
    has_markers = _has_markers(top)
    items = [_item(line, has_markers) for line in top]
    plain = sum(not item and bool(_TABLE_ROW.search(line)) for line, item in zip(top, items, strict=True))
    if sum(map(bool, items)) < max(1, plain):
        return None
    rows: list[Row] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if triples := _item(line, has_markers):
            rows += [(source.at(number), cells) for cells in triples]
        elif re.search(r"\w", line):
            is_broken = line[0] in "([<" or (_MARKER.match(line) and not line.rstrip("*").endswith(":"))
            if is_broken:
                raise DataError(
                    f"{source.at(number)}: expected subject, predicate and object, not {line[:80]!r}. "
                    "Put a value that holds the separator in double quotes"
                )
            if _is_prose(line):
                source.options.leave_out("lines that hold no triple")
            else:
                rows.append((source.at(number), _parts(line) or []))
    return rows


def _unsaved(line: str) -> str:
    return line.replace('"', "") if _ALL_QUOTED.fullmatch(line.strip()) else line


def _has_markers(lines: list[str]) -> bool:
    """Whether bullets or numbers mark the items. In "1. FC Köln" the number is part of a name."""
    markers = [match for line in lines if (match := _MARKER.match(line))]
    numbers = [int(match[1][:9]) for match in markers if match[1]]
    counts_up = len(numbers) > 1 and numbers[1] == numbers[0] + 1
    return counts_up or len(numbers) < len(markers)


def _is_prose(line: str) -> bool:
    is_sentence = line.rstrip("*").endswith((":", ".", "!", "?")) and "|" not in line and "\t" not in line
    return line.startswith("#") or is_sentence or not _parts(line)


def _item(line: str, has_markers: bool) -> list[list[str]]:
    """The triples of a line that is marked, bracketed or labelled as holding some."""
    marker = _MARKER.match(line)
    text = line[marker.end() :] if marker else line
    bare = text.strip("*` ").rstrip(",;.").strip("*` ")
    named = re.sub(r"^[\w ]+[:=] ?", "", bare)
    # A list of triples may open or close on this line.
    depth = named.count("[") - named.count("]")
    inner = named[depth > 0 : len(named) - (depth < 0)] if depth else named.removeprefix("[").removesuffix("]")
    for run in (inner, named):
        found = [_bracketed(piece) for piece in _split(run, _BETWEEN_TRIPLES, re.compile(_QUOTED))]
        if all(found) and not (len(found) == 1 and all(map(_bracketed, found[0]))):
            return found
    if whole := _bracketed(bare):
        return [whole]
    if arrow := _LABELLED_ARROW.fullmatch(bare):
        return [[_unquoted(part.strip()) for part in arrow.groups()]]
    parts = _parts(text)
    is_labelled = parts and len(re.findall(r"[:=]", text)) > 2 and parts != _parts(text, has_labels=False)
    return (
        [parts] if parts and ((marker and has_markers) or is_labelled or re.match(r"[^,;|\t]*(?:-> |→)", text)) else []
    )


def _bracketed(text: str) -> list[str]:
    inside = text[1:-1]
    if text[:1] + text[-1:] not in _BRACKETS:
        return []
    # In "(a) x, y, z (b)" the outer brackets are no pair.
    outside = _ENCLOSED.sub("", inside)
    return [] if text[-1] in outside.replace("->", "").partition(text[0])[0] else _parts(inside)


def _split(text: str, separator: re.Pattern[str], enclosed: re.Pattern[str] = _ENCLOSED) -> list[str]:
    masked = enclosed.sub(lambda match: "_" * len(match[0]), text)
    cuts = [0, *(end for match in separator.finditer(masked) for end in match.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _parts(text: str, has_labels: bool = True) -> list[str]:
    """Subject, predicate and object, or nothing."""
    parts = next((found for separator in _SEPARATORS if len(found := _split(text, separator)) == 3), [])
    labelled = [match for part in parts if has_labels and (match := _LABELLED.fullmatch(part))]
    if len(roles := triple_columns(columns_of(match[1] for match in labelled))) == 3:
        parts = [labelled[roles[role]][2] for role in Triple._fields]
    return [_unquoted(part) for part in parts]


def _unquoted(part: str) -> str:
    wrapped = re.fullmatch(
        r"\"([^\"]*)\"|'(.*)'|“(.*)”|\*\*(.*)\*\*|`(.*)`|<([^<>]*)>|\[([^\[\]]*)\]|\(([^()]*)\)", part
    )
    return wrapped[wrapped.lastindex or 0].strip() if wrapped else part
