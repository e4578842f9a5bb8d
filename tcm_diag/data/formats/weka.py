"""ARFF, dense or sparse, by Weka's rules. Mulan's XML file beside it names the labels, or else MEKA's `-C`.

To Weka a comma is white space, `%` starts a comment, and a brace is a word of its own.
"""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.formats.text import decode
from tcm_diag.data.table import Column, Table, check_size, damaged
from tcm_diag.data.words import key
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

_WORD = re.compile(r"""'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|[{}]|%.*|[^\0- ,'"{}%]+""")
_NOT_PLAIN = re.compile(r"""['"{}%]""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_MEKA_LABELS = re.compile(r"[^:]+:(?:.*? )?-[Cc] +(-?\d+)")
_WEIGHT = "instance weight"


class _Attribute:
    """A column. Its cells are kept as numbers: a word as its place among `words`."""

    def __init__(self, name: str, kind: str, *rest: str) -> None:
        self.name, self.is_nominal = _unquoted(name), kind == "{"
        self.is_numeric = kind.lower() in ("numeric", "real", "integer")
        if not (self.is_numeric or self.is_nominal or kind.lower() in ("string", "date")):
            raise ValueError(kind)
        # What a sparse row leaves out is 0: the first category, or no text.
        declared = dict.fromkeys(map(_unquoted, rest[: rest.index("}")])) if self.is_nominal else [""]
        self.words = {word: place for place, word in enumerate(declared)}

    def number(self, word: str) -> float:
        if word == "?":
            return math.nan
        word = _unquoted(word)
        if self.is_numeric:
            return float(word)
        return self.words[word] if self.is_nominal else self.words.setdefault(word, len(self.words))

    def column(self, cells: Floats) -> Column:
        numbers = Column.of(self.name, cells)
        if self.is_numeric:
            return numbers
        words = [word.strip() for word in self.words] or [""]
        texts = ["" if np.isnan(place) else words[int(place)] for place in numbers.distinct]
        labels = {key(word): word for word in words if word and self.is_nominal}
        return Column(self.name, np.array(texts, object), numbers.codes, value_labels=labels)


class _Lines:
    """The words of each line that has any, and the number of the line last read."""

    def __init__(self, lines: list[str]) -> None:
        self._lines, self.number = iter(lines), 0

    def __iter__(self) -> Iterator[list[str]]:
        for line in self._lines:
            self.number += 1
            if line.isascii() and not _NOT_PLAIN.search(line):
                words = line.replace(",", " ").split()
            else:
                words = [word for word in _WORD.findall(line) if word[0] != "%"]
            if words:
                yield words


def read(path: Path, encoding: str | None) -> Table:
    with path.open(encoding="latin-1") as file:  # before the file is held in memory
        _measure(file, path.name)
    text = re.split(r"\r\n?|\n", decode(path.read_bytes(), encoding, path.name)[0])
    _measure(text, path.name)  # UTF-16 shows its size only now
    lines = _Lines(text)
    try:
        relation, attributes = _header(lines)
        rows = [(lines.number, _row(words, attributes)) for words in lines]
    except (ValueError, LookupError, TypeError):
        raise damaged(path.name, Message("line {line} is not valid ARFF", line=lines.number)) from None
    *cells, weights = np.array([row for _, row in rows]).reshape(-1, len(attributes) + 1).T
    columns = [attribute.column(own) for attribute, own in zip(attributes, cells, strict=True)]
    labels, files = _labels(path, relation, [column.name for column in columns])
    weight = _WEIGHT if (weights != 1).any() else ""
    if weight:
        columns.insert(0, Column.of(weight, weights))  # first, so that `last:6` still means the labels
    numbers = np.array([number for number, _ in rows], int)
    return Table(columns, numbers, path.name, labels, as_is=True, files=files, weight=weight)


def _measure(lines: Iterable[str], source: str) -> None:
    rows = columns = 0
    for line in lines:
        start = line.lstrip()[:10].lower()
        columns += start == "@attribute"
        rows += start[:1] not in ("", "%", "@", "\0")
        check_size(rows, columns, source)


def _header(lines: _Lines) -> tuple[str, list[_Attribute]]:
    relation, attributes = "", []
    for keyword, *words in lines:
        match keyword.lower():
            case "@relation":
                relation = " ".join(map(_unquoted, words))
            case "@attribute":
                attributes.append(_Attribute(*words))
            case "@data" if attributes:
                return relation, attributes
            case _:
                break
    raise ValueError("no @data")


def _row(words: list[str], attributes: list[_Attribute]) -> Floats:
    """A number for each attribute, and then the row's weight, which may follow it in braces."""
    row = np.zeros(len(attributes) + 1)
    row[-1] = 1
    if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
        row[-1], words = float(words[-2]), words[:-3]
    if words[0] == "{" and words[-1] == "}":
        for place, word in zip(map(int, words[1:-1:2]), words[2:-1:2], strict=True):
            if place < 0:
                raise IndexError(place)
            row[place] = attributes[place].number(word)
    else:
        row[:-1] = [attribute.number(word) for attribute, word in zip(attributes, words, strict=True)]
    return row


def _unquoted(word: str) -> str:
    if word[0] not in "'\"":
        return word
    return _unescaped(word[1:].removesuffix(word[0]))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(
        lambda m: chr(int(m[1], 8)) if m[1][0] in "01234567" else _CONTROLS.get(m[1], m[1]), text
    )


def _labels(path: Path, relation: str, names: list[str]) -> tuple[tuple[str, ...], tuple[Path, ...]]:
    """The labels, and the file that named them."""
    # Mulan's own splits, such as yeast-train.arff, share yeast.xml.
    stems = (path.stem, re.sub(r"[-_](train|test)$", "", path.stem))
    xml = next((file for stem in stems if (file := path.with_name(f"{stem}.xml")).is_file()), None)
    if xml is None or xml == path:
        count = int(option[1]) if (option := _MEKA_LABELS.match(relation)) else 0
        return tuple(names[:count] if count >= 0 else names[count:]), ()
    try:
        root = ElementTree.fromstring(decode(xml.read_bytes(), None, xml.name)[0])
    except ElementTree.ParseError as error:
        raise damaged(xml.name, error) from None
    written = (node.get("name", "") for node in root.iterfind(".//{*}label"))
    listed = {name if name in names else _unescaped(name) for name in written}
    if absent := sorted(listed - set(names)):
        raise InputError(
            "{xml} names labels that {file} lacks: {labels}. Correct or remove it.",
            xml=xml.name,
            file=path.name,
            labels=absent,
        )
    return tuple(name for name in names if name in listed), (xml,)
