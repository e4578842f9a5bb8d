"""The parts of a document, already in the reader's language. The page and the Word file both draw these."""

from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

from tcm_diag.report.table import Printed

Role: TypeAlias = Literal["body", "findings", "simulated", "equation"]


@dataclass(frozen=True)
class Span:
    """A stretch of a paragraph. A gap is what only the author can write."""

    text: str
    kind: Literal["text", "strong", "symbol", "gap", "citation", "link"] = "text"
    anchor: str = ""  # of the table or figure that a link points to


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    text: str
    level: int = 1
    number: str = ""  # such as "2.1"
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar = "paragraph"
    spans: tuple[Span, ...]
    role: Role = "body"

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass(frozen=True)
class Facts:
    """Names, each with its value."""

    kind: ClassVar = "facts"
    pairs: list[tuple[str, str]]


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar = "bullets"
    lines: list[str]


@dataclass(frozen=True)
class Code:
    kind: ClassVar = "code"
    parts: list[str]  # a line may break only between these


@dataclass(frozen=True)
class References:
    kind: ClassVar = "references"
    entries: list[tuple[str, str]]  # (number as printed, entry)


@dataclass(frozen=True)
class Label:
    """What the text calls a table or a figure, such as "Table S2"."""

    series: str  # each series counts from 1
    prefix: str
    number: int

    def __str__(self) -> str:
        return f"{self.prefix}{self.number}"

    @property
    def anchor(self) -> str:
        return f"{self.series}{self.number}"


@dataclass(frozen=True)
class NumberedTable:
    kind: ClassVar = "table"
    label: Label
    caption: str  # all that follows the label
    table: Printed


@dataclass(frozen=True)
class NumberedFigure:
    kind: ClassVar = "figure"
    label: Label
    caption: str
    note: str  # the caption's further sentences
    name: str  # of its files
    svg: str
    png: bytes
    inches: tuple[float, float]
    lacking: list[str]  # characters that no installed font has, so that the PNG shows boxes for them


Block: TypeAlias = Heading | Paragraph | Facts | Bullets | Code | References | NumberedTable | NumberedFigure
