"""A result as aligned plain text. Where space is short, text wraps and tables divide; nothing is cut."""

import shutil
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from typing import TypeAlias

from rich.cells import cell_len

from tcm_diag.messages import Message
from tcm_diag.report.layout import Layout
from tcm_diag.report.table import Printed, tabulate
from tcm_diag.report.wording import SIMULATED, Wording
from tcm_diag.report.wrapping import pieces, wrap

Widths: TypeAlias = dict[int, int]  # of the columns that are shown, by position

_GAP = 2
_NARROWEST_TEXT = 26
_CRAMPED = ((_GAP, 22), (1, 14))  # (gap, narrowest text) to try before a table is divided
_WIDEST_HEADING = 10
_RULE = "-"  # box-drawing characters are twice as wide on Chinese consoles


def console_width() -> int:
    return max(40, shutil.get_terminal_size((100, 24)).columns)


def as_text(words: Wording, layout: Layout, width: int) -> str:
    """The tables, then the findings. Sentences are left for the console to wrap, so that they copy whole."""
    result = words.result
    parts = [words.say(SIMULATED)] if result.simulated else []
    parts += [_table(tabulate(view, words), words, width) for view in layout.views_to_read(words, brief=True)]
    parts += ["\n".join(map(words.say, result.findings))]
    return "\n\n".join(filter(None, parts))


def _table(table: Printed, words: Wording, width: int) -> str:
    if _span(_column_widths(table)) > width:  # "0.812±0.031" reads as well, and often makes it fit
        table = _tightened(table)
    natural = dict(enumerate(_column_widths(table)))
    for spare in table.optional:
        if _span(_squeezed(natural, table.numeric, width).values()) > width:
            del natural[spare]
    widths, gap = _fitted(natural, table, width)
    lines = wrap(table.title, width, cell_len)
    for number, columns in enumerate(_blocks(widths, table.keys, width, gap)):
        lines += [""] * bool(number) + _block(table, columns, widths, width, gap)
    notes = list(table.notes)
    if unshown := [heading for column, heading in enumerate(table.headings) if column not in widths]:
        notes.append(
            Message("No room for {columns}: widen the console, or use --format json.", columns=unshown)
        )
    return "\n".join(lines + [line for note in notes for line in wrap(words.say(note), width, cell_len)])


def _tightened(table: Printed) -> Printed:
    def tight(row: list[str]) -> list[str]:
        pairs = zip(row, table.numeric, strict=True)
        return [cell.replace(" ± ", "±").replace(", ", ",") if numeric else cell for cell, numeric in pairs]

    return replace(table, groups=[(name, list(map(tight, rows))) for name, rows in table.groups])


def _column_widths(table: Printed) -> list[int]:
    """Each column's widest cell. Headings of figures wrap rather than widen it."""
    rows = [row for _, rows in table.groups for row in rows]
    widths = []
    for column, heading in enumerate(table.headings):
        words = [cell_len(piece.rstrip()) for piece in pieces(heading)]
        least = max([*words, min(cell_len(heading), 0 if heading.isascii() else _WIDEST_HEADING)])
        widths.append(max(least, 1, *(cell_len(row[column]) for row in rows)))
    return widths


def _span(widths: Iterable[int], gap: int = _GAP) -> int:
    return sum(width + gap for width in widths) - gap


def _fitted(natural: Widths, table: Printed, width: int) -> tuple[Widths, int]:
    """The columns' widths and the gap between them: cramped if that keeps the table in one piece."""
    for gap, narrowest in _CRAMPED:
        widths = _squeezed(natural, table.numeric, width, gap, narrowest)
        if _span(widths.values(), gap) <= width:
            return _eased(widths, table.headings, width, gap), gap
    return _squeezed(natural, table.numeric, width), _GAP


def _squeezed(
    widths: Widths, numeric: list[bool], width: int, gap: int = _GAP, narrowest: int = _NARROWEST_TEXT
) -> Widths:
    """With the widest text columns narrowed until the table fits, as far as they stay readable."""
    widths = {column: min(part, width) for column, part in widths.items()}
    text = [column for column in widths if not numeric[column]]
    while text and _span(widths.values(), gap) > width:
        widest = max(text, key=widths.__getitem__)
        if widths[widest] <= narrowest:
            break
        widths[widest] -= 1
    return widths


def _eased(widths: Widths, headings: list[str], width: int, gap: int) -> Widths:
    """With any room that is left given to headings, so that fewer of them wrap."""
    widths = dict(widths)
    lacking = {column: cell_len(headings[column]) - widths[column] for column in widths}
    for column in sorted(lacking, key=lacking.__getitem__):
        if 0 < lacking[column] <= width - _span(widths.values(), gap):
            widths[column] += lacking[column]
    return widths


def _blocks(widths: Widths, keys: int, width: int, gap: int) -> list[list[int]]:
    """The columns in runs that fit, each led by the key columns."""
    leading, others = list(widths)[:keys], list(widths)[keys:]
    blocks = [leading.copy()]
    for column in others:
        if len(blocks[-1]) > keys and _span([widths[part] for part in (*blocks[-1], column)], gap) > width:
            blocks.append(leading.copy())
        blocks[-1].append(column)
    return blocks


def _block(table: Printed, columns: list[int], widths: Widths, width: int, gap: int) -> list[str]:
    indents = ["" if numeric else "  " for numeric in table.numeric]  # or a wrapped line reads as a new row

    def lines_of(row: list[str]) -> list[str]:
        cells = [wrap(row[column], widths[column], cell_len, indents[column]) for column in columns]
        return [
            (" " * gap).join(map(padded, line, columns)).rstrip()
            for line in zip_longest(*cells, fillvalue="")
        ]

    def padded(cell: str, column: int) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return space + cell if table.numeric[column] else cell + space

    rule = _RULE * _span([widths[column] for column in columns], gap)
    lines = [rule, *lines_of(table.headings), rule]
    for number, (heading, rows) in enumerate(table.groups):
        if heading:
            lines += [""] * bool(number) + wrap(f"[{heading}]", width, cell_len)
        lines += [line for row in rows for line in lines_of(row)]
    return [*lines, rule]
