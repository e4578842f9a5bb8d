"""Words that usually mean missing, but are answers here: a reflex that is 缺失, a neutral 不清楚."""

from tcm_diag.data.infer.answers import GAP, Answers
from tcm_diag.data.infer.context import Context
from tcm_diag.data.infer.items.orders import natural_order
from tcm_diag.data.words import ANSWERS, KNOWN, MISSING, key, words_of
from tcm_diag.messages import Message
from tcm_diag.problems import Remedy

_DOUBTFUL = set(words_of(ANSWERS["doubtful"]))
_NEUTRAL = set(words_of(ANSWERS["neutral"])) & MISSING
_STATES = set(words_of(ANSWERS["states"]))
_COMMON = 0.2


def with_findings(answers: Answers, context: Context) -> Answers:
    if not answers.said or len(answers.levels) or GAP not in answers.words.values():
        return answers
    column = answers.column
    cells = [key(column.value_labels.get(word, word)) for word in column.keys if word not in answers.missing]
    if not (words := (set(cells) & (_DOUBTFUL | _NEUTRAL)) - set(answers.missing) - answers.said):
        return answers
    kept = context.answers_with(column, words)
    unordered = words <= _DOUBTFUL and not natural_order(answers) and not answers.said <= KNOWN
    is_finding = words <= _DOUBTFUL and answers.said & _STATES
    if not (natural_order(kept) or is_finding or (unordered and kept.share(words) >= _COMMON)):
        return answers
    missing = Remedy(Message("They mean missing"), {"na": {column.name: sorted(words)}})
    reason = Message("{words} was read as an answer, not as missing", words=sorted(words))
    context.decide(column, "finding", "assumed", reason, missing)
    return kept
