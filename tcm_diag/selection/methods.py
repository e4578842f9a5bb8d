"""The sentences of a methods paragraph on how items were chosen. Each is there only if its step runs."""

from collections.abc import Iterable

import numpy as np

from tcm_diag.arrays import Ints
from tcm_diag.data.study import Study
from tcm_diag.durations import duration
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.selection.cox import STAY_LEVEL
from tcm_diag.selection.fitting.imputation import IMPUTATIONS
from tcm_diag.selection.stepwise import ENTRY_LEVEL, REMOVAL_LEVEL
from tcm_diag.selection.univariate import SCREEN_LEVEL, named


def describe_screen(study: Study, settings: Settings) -> list[Message]:
    """The univariate screen of a yes/no outcome."""
    if named(study, settings.candidates + settings.keep).all():
        return []
    return [*_tests(study), *_exemptions(settings.candidates + settings.keep), *_sandwich(study, True)]


def describe_stepwise(
    study: Study, settings: Settings, shrunk: bool = True, offered: Ints | None = None
) -> list[Message]:
    """The screen and the search. `offered` are the items that passed, where there was just one screen."""
    is_screened = not named(study, settings.candidates + settings.keep).all()
    methods = [*_tests(study), *_exemptions(settings.candidates)] if is_screened else []
    if offered is not None and not len(offered):
        return methods + _sandwich(study, True)
    if named(study, settings.keep).all():
        methods.append(Message("A logistic model was fitted on all the items, with no selection."))
    else:
        methods.append(
            Message(
                "A logistic model was built by forward stepwise selection on likelihood-ratio tests (entry "
                "at p < {entry:.2f}, removal at p > {removal:.2f}).",
                entry=ENTRY_LEVEL,
                removal=REMOVAL_LEVEL,
            )
        )
        methods += describe_forced(settings)
    return methods + _regression(study, offered, Message("the outcome"), True, shrunk)


def describe_cox(
    study: Study, settings: Settings, shrunk: bool = True, offered: Ints | None = None
) -> list[Message]:
    """The Cox screen and, if `shrunk`, the model of risk that is made of the items that it keeps."""
    assert study.horizon is not None
    methods = [
        Message(
            "Cox regression included censored patients, with follow-up cut at {horizon} and {ties}'s method "
            "for ties.",
            horizon=duration(study.horizon, study.time_column),
            ties=settings.ties.title(),
        )
    ]
    if named(study, settings.keep).all():
        methods.append(Message("One model held all the items, with no selection."))
    else:
        if named(study, settings.candidates + settings.keep).all():
            methods.append(Message("All the items entered one multivariable model."))
            rest = []
        else:
            methods.append(
                Message(
                    "Items with a likelihood-ratio p below {level:.2f} alone entered one multivariable "
                    "model.",
                    level=SCREEN_LEVEL,
                )
            )
            rest = _answers_given(study) + _exemptions(settings.candidates)
        methods.append(Message("Those with p below {level:.2f} there were kept.", level=STAY_LEVEL))
        methods += rest + describe_forced(settings)
    if shrunk:
        methods.append(
            Message("The risk at the horizon came from a model of the kept items and its baseline hazard.")
        )
    outcome = Message("the event and the Nelson-Aalen cumulative hazard")
    return methods + _regression(study, offered, outcome, False, shrunk)


def describe_detours(notes: Iterable[Message]) -> list[Message]:
    """Sentences on the steps that only some data calls for, if the notes that fits left tell of them."""

    def step_of(note: Message) -> str | None:
        return step_of(note.values["note"]) if "note" in note.values else note.values.get("step")

    sentences = {
        "limit": Message(
            "Where more items passed than one model could weigh, those with the smallest p went on."
        ),
        "firth": Message("Where there was separation, the estimates were Firth's.", cites=["Firth 1993"]),
    }
    steps = set(map(step_of, notes))
    return [sentence for step, sentence in sentences.items() if step in steps]


def _tests(study: Study) -> list[Message]:
    methods = [Message("Items were screened one at a time at p < {level:.2f}.", level=SCREEN_LEVEL)]
    widths = {len(item.values) for item in study.items}
    if widths & {1, 2}:
        methods.append(
            Message(
                "Items with two answers had Pearson's chi-square test, with Yates' correction if an expected "
                "count was below 5, or Fisher's exact test if one was below 1 or there were under 40 "
                "patients."
            )
        )
    if max(widths) > 2:
        methods.append(
            Message(
                "Items with more answers had Pearson's chi-square test, or Fisher's exact test if an "
                "expected count was below 1 or over a fifth were below 5."
            )
        )
    if 0 in widths:
        methods.append(Message("Numeric items had a logistic likelihood-ratio test."))
    return methods + _answers_given(study)


def _answers_given(study: Study) -> list[Message]:
    return [Message("Each item's own test used the answers given.")] if np.isnan(study.X).any() else []


def _exemptions(names: tuple[str, ...]) -> list[Message]:
    return (
        [Message("Known risk factors skipped the univariate screen: {items}.", items=names)] if names else []
    )


def describe_forced(settings: Settings) -> list[Message]:
    sentence = Message("These items were kept whatever their tests: {items}.", items=settings.keep)
    return [sentence] if settings.keep else []


def _regression(
    study: Study, offered: Ints | None, outcome: Message, is_logistic: bool, shrunk: bool
) -> list[Message]:
    part, methods = study if offered is None else study.with_items(offered), []
    if any(item.dummies and len(item.values) > 2 for item in part.items):
        methods.append(Message("Categories entered as dummies against their first level."))
    if any(not item.dummies and len(item.values) > 2 for item in part.items):
        methods.append(Message("Grades that were given as numbers entered as a line."))
    if np.isnan(part.X).any():
        methods.append(
            Message(
                "For the multivariable models, missing answers were imputed {count} times by chained "
                "equations (predictive mean matching on the other candidates and {outcome}); items were "
                "chosen and estimates pooled by Rubin's rules.",
                count=IMPUTATIONS,
                outcome=outcome,
                cites=["White 2011"],
            )
        )
    methods += _sandwich(study, is_logistic)
    if shrunk:
        methods.append(
            Message(
                "For prediction, the coefficients were multiplied by a shrinkage factor, (chi-square − df) / "
                "chi-square, with df increased for the items that the search had tested; the baseline risk "
                "was then refitted.",
                cites=["van Houwelingen 1990"],
            )
        )
    return methods


def _sandwich(study: Study, is_weighted: bool) -> list[Message]:
    methods = []
    if study.n_patients < len(study):
        methods.append(
            Message(
                "The {rows} records came from {patients} patients, so tests and intervals used sandwich "
                "variances clustered by patient.",
                rows=len(study),
                patients=study.n_patients,
            )
        )
    if is_weighted and study.censored.any():
        methods.append(Message("Tests allowed for the censoring weights by sandwich variances."))
    return methods
