"""The result of `evaluate` in a few sentences."""

from tcm_diag.messages import Message
from tcm_diag.workflows.syndromes.scoreboard import CRITERIA, Scoreboard


def findings(board: Scoreboard, best: dict[str, int], honest: int) -> list[Message]:
    """`best` is each method's best row under the protocol that was asked for; `honest`, the best nested."""
    headline = board.best(list(best.values()))
    entry = board.entries[headline]
    sentences = [
        Message(
            "REAL reached {metric} {value:.3f} with {k} items a syndrome, ranked by {method}.",
            metric=CRITERIA[board.criterion],
            value=board.mean(headline),
            k=entry.k,
            method=Message("the forest") if entry.method == "rf" else Message("information gain"),
        )
    ]
    tried = sum(other.model == "real" and other.protocol == "nested" for other in board.entries)
    if entry.protocol == "paper":
        sentences.append(
            Message(
                "That figure is optimistic, because the items were chosen on all patients first; choosing "
                "them inside each fold gives {value:.3f}.",
                value=board.mean(board.entries.index(entry._replace(protocol="nested"))),
            )
        )
    elif tried > 1:
        sentences.append(Message("As the best of {tried} rows, that figure is optimistic.", tried=tried))
    sentences += [
        Message("REAL tuned on the training folds alone gives an honest {value:.3f}.", value=board.mean(row))
        for row, other in enumerate(board.entries)
        if other.model == "real-tuned"
    ]
    if len(best) > 1 and any(board.entries[row].k != len(board.study.items) for row in best.values()):
        sentences.append(_forest_against_gain(board, best["rf"], best["ig"]))
    return [*sentences, _against_prevalence(board, honest, tried)]


def _forest_against_gain(board: Scoreboard, forest: int, gain: int) -> Message:
    found = board.difference(forest, gain)
    if found.within_noise:
        verdict = Message("these data cannot tell the two rankings apart")
    elif board.merit(found.difference) > 0:
        verdict = Message("the forest ranks better")
    else:
        verdict = Message("information gain ranks better")
    return Message(
        "The forest ({forest} items) less information gain ({gain} items) is {difference:+z.3f} in {metric} "
        "(95% interval {low:+z.3f} to {high:+z.3f}): {verdict}.",
        forest=board.entries[forest].k,
        gain=board.entries[gain].k,
        metric=CRITERIA[board.criterion],
        difference=found.difference,
        low=found.low,
        high=found.high,
        verdict=verdict,
    )


def _against_prevalence(board: Scoreboard, honest: int, tried: int) -> Message:
    prevalence = len(board.entries) - 1
    gain = board.difference(honest, prevalence, tried=tried)
    figures = {
        "baseline": board.mean(prevalence),
        "gain": gain.difference,
        "low": gain.low,
        "high": gain.high,
    }
    if gain.within_noise or board.merit(gain.difference) < 0:
        return Message(
            "REAL is no better than prevalence alone ({baseline:.3f}), as far as these data can show: the "
            "difference is {gain:+.3f} (95% interval {low:+.3f} to {high:+.3f}, allowing for the rows "
            "tried).",
            **figures,
        )
    return Message(
        "REAL beats prevalence alone ({baseline:.3f}): the difference is {gain:+.3f} "
        "(95% interval {low:+.3f} to {high:+.3f}, allowing for the rows tried).",
        **figures,
    )
