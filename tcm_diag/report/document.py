"""Putting a document together: it numbers its own sections, tables, figures and references."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from tcm_diag.messages import Message
from tcm_diag.report.blocks import (
    Block,
    Heading,
    Label,
    NumberedFigure,
    NumberedTable,
    Paragraph,
    References,
    Role,
    Span,
)
from tcm_diag.report.references import REFERENCES, citations
from tcm_diag.report.table import View, tabulate
from tcm_diag.report.wording import SIMULATED, Wording

if TYPE_CHECKING:
    from tcm_diag.report.figures.plan import Plan


@dataclass(frozen=True)
class Gap:
    """What only the author knows. It is marked in the text, and never filled in."""

    wanted: Message


Sentence: TypeAlias = str | Gap | Span

_SERIES = {
    ("table", False): ("Table", Message("Table ")),
    ("table", True): ("TableS", Message("Table S")),
    ("figure", False): ("Figure", Message("Figure ")),
    ("figure", True): ("FigureS", Message("Figure S")),
}


class Document:
    """The blocks of a report in one language, in order. Those of the appendix wait until `appendix`."""

    def __init__(self, words: Wording, title: str) -> None:
        self.words, self.title = words, words.say(title)
        self.blocks: list[Block] = []
        self._appendix: list[Block] = []
        self._counts: Counter[str] = Counter()
        self._section: list[int] = []
        self._cited: list[str] = []
        if words.result.simulated:
            self.paragraph([SIMULATED], "simulated")

    @property
    def tables(self) -> list[NumberedTable]:
        return [block for block in self.blocks if isinstance(block, NumberedTable)]

    @property
    def figures(self) -> list[NumberedFigure]:
        return [block for block in self.blocks if isinstance(block, NumberedFigure)]

    def heading(self, text: str, level: int = 1, new_page: bool = False) -> None:
        self.blocks.append(Heading(self.words.say(text), level, new_page=new_page))

    def section(self, text: str, level: int = 1) -> str:
        """A numbered heading. Returns its number, such as "2.1"."""
        self._section = [*self._section, 0][:level]
        self._section[-1] += 1
        number = ".".join(map(str, self._section))
        self.blocks.append(Heading(self.words.say(text), level, number))
        return number

    def paragraph(
        self, sentences: Iterable[Sentence], role: Role = "body", shown: Sequence[Label] = ()
    ) -> None:
        """`shown` are the tables and figures that hold what it says."""
        chinese, spans = self.words.lang == "zh", list[Span]()
        for sentence in sentences:
            if spans:
                spans += [] if chinese else [Span(" ")]
                spans += self._spans(sentence)
            else:  # English points to the table as it starts, and Chinese as it ends
                spans += self._spans(sentence, () if chinese else shown)
        if shown and chinese:
            spans += [Span("见"), *_links(shown, "、"), Span("。")]
        if spans:
            self.blocks.append(Paragraph(tuple(spans), role))

    def table(self, view: View, words: Wording | None = None, appendix: bool = False) -> NumberedTable:
        """Numbers a table; `place` then puts it in. `words` are those of the result that it comes from."""
        table = tabulate(view, words or self.words)
        # A table is pasted elsewhere by itself, so each one says if it is simulated.
        marked = Message("{title} [simulated data]", title=table.title)
        caption = self._caption(marked if self.words.result.simulated else table.title)
        return NumberedTable(self._label("table", appendix), caption, table)

    def figure(self, plan: "Plan", appendix: bool = False) -> NumberedFigure:
        """Draws and numbers a figure; `place` then puts it in."""
        from tcm_diag.report.figures.fonts import undrawable

        canvas = plan.draw()
        svg, (width, height) = canvas.as_svg(), canvas.get_size_inches()
        first, *rest = re.split(r"。|(?<=[a-z)]\.) (?=[A-Z])", plan.caption, maxsplit=1)
        label, caption, note = self._label("figure", appendix), self._caption(first), "".join(rest)
        return NumberedFigure(
            label, caption, note, plan.name, svg, canvas.as_png(), (width, height), undrawable(svg)
        )

    def place(self, *blocks: NumberedTable | NumberedFigure) -> None:
        for block in blocks:
            (self._appendix if block.label.series.endswith("S") else self.blocks).append(block)

    def references(self, level: int = 1) -> None:
        """The works that were cited so far: by GB/T 7714 in Chinese, else in the Vancouver style."""
        if self._cited:
            chinese = self.words.lang == "zh"
            entries = [
                (f"[{number}]", work.gbt_7714()) if chinese else (f"{number}.", work.vancouver())
                for number, work in enumerate(map(REFERENCES.__getitem__, self._cited), 1)
            ]
            self.heading(Message("References"), level)
            self.blocks.append(References(entries))

    def appendix(self) -> None:
        if self._appendix:
            self.heading(Message("Appendix"), new_page=True)
            self.blocks += self._appendix
            self._appendix = []

    def _label(self, kind: str, appendix: bool) -> Label:
        series, prefix = _SERIES[kind, appendix]
        self._counts[series] += 1
        return Label(series, self.words.say(prefix), self._counts[series])

    def _caption(self, text: str) -> str:
        return self.words.say(Message(". {caption}", caption=text))

    def _spans(self, sentence: Sentence, shown: Sequence[Label] = ()) -> list[Span]:
        if isinstance(sentence, Span):
            return [sentence]
        if isinstance(sentence, Gap):
            return [Span(self.words.say(Message("[Author: {wanted}]", wanted=sentence.wanted)), "gap")]
        said, keys = self.words.say(sentence), list(dict.fromkeys(citations(sentence)))
        if not keys and not shown:
            return [Span(said)]
        body = said.rstrip(".。")
        spans = [Span(body)]
        if keys:
            self._cited += [key for key in keys if key not in self._cited]
            numbers = ",".join(map(str, sorted(self._cited.index(key) + 1 for key in keys)))
            spans.append(Span(f"[{numbers}]" if self.words.lang == "zh" else f" [{numbers}]", "citation"))
        if shown:
            spans += [Span(" ("), *_links(shown, ", "), Span(")")]
        return [*spans, Span(said[len(body) :])]


def _links(labels: Sequence[Label], comma: str) -> list[Span]:
    return [span for label in labels for span in (Span(comma), Span(str(label), "link", label.anchor))][1:]
