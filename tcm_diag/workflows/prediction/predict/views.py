"""The tables of predictions, and of their validation."""

from collections.abc import Iterator

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.analysis import Analysis
from tcm_diag.report.table import View, defined, filled
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.performance.commonest import MOST_IN_A_TABLE
from tcm_diag.workflows.performance.views import performance_views
from tcm_diag.workflows.syndromes.views import METRICS

HEADINGS = {"unanswered": Message("Unanswered"), "runner_up": Message("Next likeliest")}

_NO_DIAGNOSIS, _NO_ANSWERS = Message("None reached the threshold"), Message("Too few answers to predict")
_MOST_PATIENTS, _MOST_WHEN_VALIDATING, _MOST_EXPLAINED = 20, 5, 3
_MOST_RANKS = 10  # for one patient alone


def diagnosis_counts(result: Analysis) -> pd.DataFrame:
    """The commonest first."""
    by_label = result["predictions"].dropna(subset="probability").groupby("label", sort=False)["diagnosed"]
    counts = pd.DataFrame({"patients": by_label.sum(), "share": by_label.mean()}).reset_index()
    return counts.sort_values("patients", ascending=False, kind="stable")


def if_seen(result: Analysis) -> list[Message]:
    """A saved model does not say on whom it was fitted."""
    note = Message("Optimistic if any of these patients were used to fit the model.")
    return [note] if result.run["settings"].get("model_file") else []


def views(words: Wording) -> Iterator[View]:
    tables, labels = words.result.tables, words.result.run["labels"]
    yield _predictions(words)
    if "explanations" in tables:
        yield _explanations(words)
    if labels > 1:
        counts = diagnosis_counts(words.result)
        rest = len(counts) - MOST_IN_A_TABLE
        yield View(
            Message("Patients given each diagnosis"),
            counts.head(MOST_IN_A_TABLE),
            notes=[Message("Rarer diagnoses that are not shown: {count}.", count=rest)] * (rest > 0),
            detail="labels" in tables or len(tables["predictions"]) <= _MOST_PATIENTS * labels,
            name="diagnoses",
        )
    if "labels" in tables:
        if labels > 1:
            frame = defined(tables["summary"], ["patients", *METRICS, "coverage_normalized"])
            yield View(Message("External validation"), frame, keys=0, name="summary")
        yield from performance_views(words, notes=if_seen(words.result))


def _first_patients(shown: int, total: int) -> list[Message]:
    note = Message(
        "These are the first {shown} of {total:,} patients. --out gives them all.",
        shown=shown,
        total=total,
    )
    return [note] * (shown < total)


def _predictions(words: Wording) -> View:
    """A row a patient, or for one patient alone a row a syndrome."""
    table, labels = words.result["predictions"], words.result.run["labels"]
    most = words.most_patients or (
        _MOST_WHEN_VALIDATING if "labels" in words.result.tables else _MOST_PATIENTS
    )
    notes, first = _first_patients(most, len(table) // labels), table.head(most * labels)
    keys = 1
    if labels == 1:
        verdicts = (
            first["diagnosed"].astype(object).where(first["probability"].notna(), words.say(_NO_ANSWERS))
        )
        frame = first.assign(diagnosed=verdicts)[["id", "probability", "cutoff", "diagnosed", "unanswered"]]
    elif len(table) == labels and table["probability"].notna().all():
        ranked = table[(table["rank"] <= _MOST_RANKS) | table["diagnosed"]].sort_values("rank")
        frame, keys = ranked[["rank", "label", "probability", "cutoff", "diagnosed", "unanswered"]], 2
    else:
        parts = (first.iloc[start : start + labels] for start in range(0, len(first), labels))
        frame = pd.DataFrame([_ranked(words, part) for part in parts])
        notes.insert(0, Message("Syndromes run from the likeliest. Each has a cut-off of its own."))
    if frame["unanswered"].any():
        notes.append(
            Message(
                "Unanswered: of the model's {items} items. The more there are, the less a probability says.",
                items=words.result.run["items"],
            )
        )
    frame = filled(frame, always=("probability", "cutoff", "diagnosed"))
    return View(Message("Probabilities and diagnoses"), frame, keys=keys, notes=notes, per_patient=True)


def _ranked(words: Wording, patient: pd.DataFrame) -> dict[str, object]:
    def listed(rows: pd.DataFrame) -> str:
        pairs = zip(rows["label"], rows["probability"], strict=True)
        return words.joined(f"{words.title(label)} {probability:.2f}" for label, probability in pairs)

    ranked = patient.dropna(subset="probability").sort_values("rank")
    return {
        "id": str(patient["id"].iloc[0]),
        "diagnosis": listed(ranked[ranked["diagnosed"]])
        or words.say(_NO_DIAGNOSIS if len(ranked) else _NO_ANSWERS),
        "runner_up": listed(ranked[~ranked["diagnosed"]].head(1)),
        "unanswered": int(patient["unanswered"].iloc[0]),
    }


def _explanations(words: Wording) -> View:
    """For the first patients, their diagnoses and their likeliest syndrome."""
    predictions, labels = words.result["predictions"].dropna(subset="probability"), words.result.run["labels"]
    first = predictions.head((words.most_patients or _MOST_EXPLAINED) * labels).sort_values(
        "rank", kind="stable"
    )
    wanted = first.loc[first["diagnosed"] | (first["rank"] == 1), ["id", "label"]].drop_duplicates()
    frame = wanted.merge(words.result["explanations"])[["id", "label", "item", "answer", "effect"]]
    return View(
        Message("Answers that raised or lowered each probability"),
        frame,
        keys=2,
        group="id",
        notes=[Message("Only the first patients' main explanations are shown. --out gives them all.")]
        * (len(frame) < len(words.result["explanations"])),
        once=("label",),
        per_patient=True,
    )
