"""A scale as an Excel sheet to enter forms into."""

from typing import TYPE_CHECKING, Any

from tcm_diag.data.scales.scale import Entry, Scale, ScaleItem
from tcm_diag.messages import Message, translate
from tcm_diag.problems import InputError
from tcm_diag.report.files import SHEET_COLUMNS, SHEET_ROWS, Place, open_workbook

if TYPE_CHECKING:
    from xlsxwriter import Workbook

# Excel's limits on a rule's text.
_TITLE_LENGTH, _TEXT_LENGTH = 32, 255
_IDENTIFIER = Entry(code="id", zh="编号", en="ID")
_NO_YES = {"zh": ["无", "有"], "en": ["no", "yes"]}


def write_entry_sheet(scale: Scale, path: Place, lang: str) -> None:
    """One header row and nothing else, since hints in cells would be read as patients."""
    listing = [column.name for column in scale.columns if column.role == "syndromes"]
    entries = (*scale.items, *(() if listing else scale.syndromes))
    pairs = tuple(f"{column.name} " for column in scale.columns if column.role == "pair")
    questions = [entry for entry in entries if not entry.listed_in and not entry.code.startswith(pairs)]
    needed = ("syndromes", "list", "pair", "time", "group", "frequency")
    named = [
        *(column.name for column in scale.columns if column.role in needed),
        *scale.reading.get("split", ()),
        *scale.reading.get("exclude", ()),
        scale.reading.get("group"),
    ]
    others = [name for name in dict.fromkeys(named) if name and not scale.find(name)]
    if len(questions) + len(others) >= SHEET_COLUMNS:
        raise InputError("The scale has more items than an Excel sheet has columns. Split it.")
    with open_workbook(path) as workbook:
        sheet = workbook.add_worksheet("data")
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, 20, workbook.add_format({"num_format": "@"}))  # keeps 007 and 18 digits
        styles = _header_styles(workbook, scale)
        sheet.write_string(0, 0, (scale.identifier or _IDENTIFIER).title(lang), styles[0])
        for column, entry in enumerate(questions, 1):
            title = entry.title(lang)
            sheet.write_string(0, column, title, styles[column])
            sheet.set_column(column, column, min(max(len(title.encode("gb18030")) + 2, 8), 18))
            rule = _rule(workbook, entry, column, lang) | _hint(scale, entry, lang)
            sheet.data_validation(1, column, SHEET_ROWS - 1, column, rule)
        for column, name in enumerate(others, 1 + len(questions)):
            sheet.write_string(0, column, name, styles[0])


def _header_styles(workbook: "Workbook", scale: Scale) -> list[Any]:
    """A style for each column: dimensions alternate in shade, and the syndromes stand out."""
    common = {"bold": True, "text_wrap": True, "align": "center", "valign": "vcenter", "border": 1}
    light, dark, warm = (
        workbook.add_format({**common, "bg_color": shade}) for shade in ("#F2F6FA", "#D6E4F0", "#FCE8C8")
    )
    order = {entry.code: number for number, entry in enumerate(scale.dimensions)}
    shaded = [dark if order.get(item.dimension, 0) % 2 else light for item in scale.items]
    return [warm, *shaded, *[warm] * len(scale.syndromes)]


def _rule(workbook: "Workbook", entry: Entry, column: int, lang: str) -> dict[str, Any]:
    if not isinstance(entry, ScaleItem):
        choices = [choice.title(lang) for choice in getattr(entry, "choices", ())]
        return {"validate": "list", "source": _drop_down(workbook, choices or _NO_YES[lang], column)}
    if entry.kind != "numeric":
        answers = [choice.title(lang) for choice in entry.choices] or _NO_YES[lang]
        return {
            "validate": "list",
            "source": _drop_down(
                workbook, [*answers, *(code for code in entry.missing if code != "none")], column
            ),
        }
    low, high = entry.range or (-1e307, 1e307)
    # A missing code lies outside the range, so Excel must let it through after asking.
    severity = "warning" if entry.missing else "stop"
    return {
        "validate": "decimal",
        "criteria": "between",
        "minimum": low,
        "maximum": high,
        "error_type": severity,
    }


def _drop_down(workbook: "Workbook", answers: list[str], column: int) -> list[str] | str:
    """The answers themselves, or their place on a hidden sheet if a rule cannot hold them as plain text."""
    from xlsxwriter.utility import xl_range_abs

    awkward = any(answer.startswith(tuple("=+-@")) or set(answer) & set(',"') for answer in answers)
    if not awkward and len(",".join(answers)) <= _TEXT_LENGTH:
        return answers
    lists = workbook.get_worksheet_by_name("choices") or workbook.add_worksheet("choices")
    lists.hide()
    for row, answer in enumerate(answers):
        lists.write_string(row, column, answer)
    return f"=choices!{xl_range_abs(0, column, len(answers) - 1, column)}"


def _hint(scale: Scale, entry: Entry, lang: str) -> dict[str, str]:
    """What Excel shows beside the selected cell."""
    lines = []
    if isinstance(entry, ScaleItem):
        if entry.range:
            lines.append(Message("From {low:g} to {high:g}.", low=entry.range[0], high=entry.range[1]))
        if entry.applies_to:
            lines.append(Message("Only if {condition}.", condition=condition_text(scale, entry, lang)))
        rivals = {code: None for group in scale.exclusive if entry.code in group for code in group}
        if names := [item.title(lang) for item in scale.items if item.code in rivals and item is not entry]:
            lines.append(Message("Not together with {items}.", items=names))
    text = "\n".join(translate(line, lang) for line in lines)
    return (
        {"input_title": entry.title(lang)[:_TITLE_LENGTH], "input_message": text[:_TEXT_LENGTH]}
        if text
        else {}
    )


def condition_text(scale: Scale, item: ScaleItem, lang: str) -> str:
    """Whom an item applies to, such as "性别 = 女"."""
    if item.applies_to is None or (asked := scale.item(item.applies_to.item)) is None:
        return ""
    titles = {choice.value: choice.title(lang) for choice in asked.choices}
    answers = [titles.get(value) or _NO_YES[lang][int(value)] for value in item.applies_to.answers]
    return f"{asked.title(lang)} = {' / '.join(answers)}"
