"""Which value means yes, where the coding does not say."""

from collections.abc import Collection, Sequence

from tcm_diag.data.decisions import Decision
from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.header_words import says
from tcm_diag.data.item import Item
from tcm_diag.data.table import few
from tcm_diag.data.words import YES_NO, key
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_MOST_OFFERED = 6


def with_positive(answers: Answers, positive: Collection[str]) -> Item:
    """The yes/no item in which the `positive` answers, or the answers with those codes, mean yes."""
    codes = {code: key(label) for code, label in answers.column.value_labels.items() if answers.labelled}
    yes = {codes.get(word, word) for word in positive}
    values = {word: float(word in yes) for word in sorted(answers.given | yes)}
    names = ["/".join(answers.title(w) for w, value in values.items() if value == side) for side in (0, 1)]
    spellings = tuple(({"no": 0.0, "yes": 1.0} | values).items())
    return Item(answers.name, "binary", (0.0, 1.0), (names[0] or "no", names[1]), spellings=spellings)


def positive_of_item(answers: Answers, context: Context, kind: str | None = None) -> Sequence[str]:
    """A plain --positive reaches only the items whose two answers do not say which is yes."""
    if own := context.request.positive.get(answers.name):
        return own
    positive, given = context.request.positive.get(None), answers.given
    if not positive or len(given) > 2 or given <= YES_NO.keys() or given <= {"-1", "1"}:
        return ()
    if says(answers.column, "sex") or kind not in (None, "binary"):
        return ()
    return positive if given & set(positive) or given | set(positive) <= {"1", "2"} else ()


def ask_which_is_yes(answers: Answers, context: Context, *more: Remedy) -> None:
    values = tuple(answers.title(word) for word in sorted(answers.given))
    where = {"file": context.table.source, "column": answers.name, "values": few(values, 8)}
    if len(values) <= 2:
        question = Message("Column {column} of {file} holds {values}. Which value means yes?", **where)
    else:
        question = Message(
            "Column {column} of {file} must be yes or no, but holds {values}. Choose another column, or say "
            "which values mean yes.",
            **where,
        )
    remedies = [
        Remedy(Message("{value} means yes", value=value), {"positive": {answers.name: [value]}})
        for value in values[:_MOST_OFFERED]
    ]
    decision = Decision(answers.name, "unclear_coding", "open", question, (*remedies, *more), values=values)
    context.decisions.append(decision)
