"""A fitted model with everything that the next patient needs."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.item import Item
from tcm_diag.data.new_patients import read_patients
from tcm_diag.data.study import Study, require_moderate
from tcm_diag.models.base import Predictor
from tcm_diag.problems import InputError

_MOST_GRADES = 7


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit` saves and `load_model` opens. It knows only the items that its predictor reads."""

    name: str
    calibrator: str | None
    predictor: Predictor
    width: int  # how many items it was trained on
    items: tuple[Item, ...]
    typical: Floats  # stands in for a missing answer
    usual: tuple[Floats, ...]  # for each item, training answers and their shares, as two rows
    labels: tuple[str, ...]
    codings: tuple[Item, ...]  # of the labels whose yes had to be named
    cutoffs: Floats  # a probability of this or more diagnoses
    time: str | None
    horizon: float | None
    titles: dict[str, dict[str, str]]
    training: dict[str, Any]  # settings, numbers of patients, whether they were simulated, versions

    @classmethod
    def of(cls, predictor: Predictor, study: Study, **about: Any) -> Self:
        """`about` holds the fields that the predictor and its training patients do not give."""
        used = study.with_items(predictor.used)
        names = {*used.item_names, *study.labels}
        return cls(
            predictor=predictor,
            width=len(study.items),
            items=used.items,
            typical=used.typical_answers(),
            usual=tuple(map(_usual_answers, used.imputed().X.T, used.nominal)),
            labels=study.labels,
            codings=study.codings,
            time=study.time_column,
            horizon=study.horizon,
            titles={name: titles for name, titles in study.titles.items() if name in names},
            **about,
        )

    def __repr__(self) -> str:
        kind = "simulated patients" if self.training["simulated"] else "patients"
        size = f"{len(self.items)} items, from {self.training['patients']} {kind}"
        return f"<Model {self.name} of {', '.join(self.labels)}: {size}>"

    def predict_proba(self, patients: Any, **reading: Any) -> Floats:
        """(patients, labels) probabilities, from a file, a DataFrame, or one patient's dict of answers.

        Answers are matched by item name. An array must be coded like the training study's `X`. A patient who
        answered none of the model's items gets NaN.
        """
        if not isinstance(patients, np.ndarray):
            return self.scores(replace(self, labels=()).read(patients, **reading)[0].X)
        if patients.ndim != 2 or patients.shape[1] != self.width or not len(patients):
            raise InputError(
                "An array needs a row a patient, and all {count} training items as its columns.",
                count=self.width,
            )
        answers = patients[:, self.predictor.used].astype(float)
        require_moderate(answers, self.items)
        return self.scores(answers)

    def predict(self, patients: Any, **reading: Any) -> Bools:
        """(patients, labels) diagnoses."""
        return self.predict_proba(patients, **reading) >= self.cutoffs

    def read(self, patients: Any, labels: str | None = None, **reading: Any) -> tuple[Study, Bools]:
        """The patients in the training coding, and whose true labels came with them.

        Label columns are found by name. `labels` is needed only for one column that lists them.
        """
        source = pd.DataFrame([patients]) if isinstance(patients, dict | pd.Series) else patients
        options: dict[str, Any] = {
            "titles": self.titles,
            "codings": self.codings,
            "time": self.time,
            "horizon": self.horizon,
            "label_column": labels,
        }
        study, known = read_patients(source, self.items, self.labels, **options | reading)
        return replace(study, simulated=study.simulated or self.training["simulated"]), known

    def scores(self, answers: Floats) -> Floats:
        """From coded answers to the model's own items."""
        scores = self.predictor.predict(self.widened(answers))
        if self.items:
            scores[np.isnan(answers).all(axis=1)] = np.nan
        return scores

    def widened(self, answers: Floats) -> Floats:
        """Complete, and in the columns that the predictor was trained on."""
        X = np.zeros((len(answers), self.width))
        X[:, self.predictor.used] = np.where(np.isnan(answers), self.typical, answers)
        return X

    def items_by_label(self) -> list[Ints]:
        """Each label's items, as positions in `items`."""
        used = self.predictor.used
        return [np.searchsorted(used, self.predictor.used_for(label)) for label in range(len(self.labels))]


def _usual_answers(answers: Floats, nominal: bool) -> Floats:
    values, counts = np.unique(answers, return_counts=True)
    if len(values) > _MOST_GRADES and not nominal:
        middles = np.array([1, 3, 5, 7]) / 8  # of the four quarters
        values, counts = np.unique(np.quantile(answers, middles, method="lower"), return_counts=True)
    return np.array([values, counts / counts.sum()])
