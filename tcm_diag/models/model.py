"""A fitted model with everything that the next patient needs."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.codebook import Codebook
from tcm_diag.data.item import Item
from tcm_diag.data.read import read_patients
from tcm_diag.data.study import Study, require_moderate
from tcm_diag.models.base import Predictor
from tcm_diag.problems import InputError

_MOST_GRADES = 7


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model: what `fit` saves and `load_model` opens. It knows only the items that it reads.

    Attributes
    ----------
    name : str
        The kind of model, such as "real-tuned".
    labels : tuple of str
        Its syndromes, or its one outcome, in the order of the columns that it predicts.
    items : tuple of Item
        The questions that a new patient is asked. Each has a `name`.
    cutoffs : ndarray of shape (labels,)
        A probability of this or more diagnoses. They were learned with the model, and never change.
    horizon : float or None
        The time by which the risk of an outcome is predicted.
    training : dict
        The settings, the number of patients and the libraries' versions.

    Examples
    --------
    >>> import tcm_diag
    >>> model = tcm_diag.fit(tcm_diag.simulate(200), model="logistic").model
    >>> model.predict_proba(tcm_diag.simulate(3, seed=1)).shape
    (3, 6)
    """

    name: str
    calibrator: str | None
    predictor: Predictor
    width: int  # how many items it was trained on
    codebook: Codebook  # how its items and labels were read, and so how the next file is
    typical: Floats  # stands in for a missing answer, unless the predictor deals with gaps itself
    usual: tuple[Floats, ...]  # for each item, training answers and their shares, as two rows
    labels: tuple[str, ...]
    cutoffs: Floats  # a probability of this or more diagnoses
    time: str | None
    horizon: float | None
    training: dict[str, Any]  # settings, numbers of patients, whether they were simulated, versions

    @classmethod
    def of(cls, predictor: Predictor, study: Study, **about: Any) -> Self:
        """`about` holds the fields that the predictor and its training patients do not give."""
        used = study.with_items(predictor.used)
        codebook = study.codebook or Codebook(titles=study.titles)
        return cls(
            predictor=predictor,
            width=len(study.items),
            codebook=codebook.narrowed(used.items, study.labels),
            typical=np.zeros(len(used.items)) if predictor.takes_gaps else used.typical_answers(),
            usual=tuple(map(_usual_answers, used.X.T, used.items)),
            labels=study.labels,
            time=study.time_column,
            horizon=study.horizon,
            **about,
        )

    @property
    def items(self) -> tuple[Item, ...]:
        return self.codebook.items

    @property
    def titles(self) -> dict[str, dict[str, str]]:
        return self.codebook.titles

    def __repr__(self) -> str:
        kind = "simulated patients" if self.training["simulated"] else "patients"
        size = f"{len(self.items)} items, from {self.training['patients']} {kind}"
        return f"<Model {self.name} of {', '.join(self.labels)}: {size}>"

    def predict_proba(self, patients: Any, **reading: Any) -> Floats:
        """Each patient's probability of each label.

        Parameters
        ----------
        patients : str, path, DataFrame, dict, Study or ndarray
            A file, a table, or one patient's answers, which are matched by item name. An array must be coded
            like the training study's `X`.
        **reading
            The reading options of `tcm_diag.predict`, such as `sheet`, `na` and `missing`.

        Returns
        -------
        ndarray of shape (patients, labels)
            NaN for a patient who answered under half of the model's items or, with `missing="drop"`, not all.

        Examples
        --------
        >>> import tcm_diag
        >>> model = tcm_diag.fit(tcm_diag.simulate(200), model="logistic").model
        >>> patient = tcm_diag.simulate(5, seed=1).iloc[0].to_dict()
        >>> model.predict_proba(patient).shape
        (1, 6)
        """
        if not isinstance(patients, np.ndarray):
            answers = replace(self, labels=()).read(patients, **reading)[0].X
            scores = self.scores(answers)
            if reading.get("missing") == "drop":
                scores[np.isnan(answers).any(axis=1)] = np.nan
            return scores
        if patients.ndim != 2 or patients.shape[1] != self.width or not len(patients):
            raise InputError(
                "An array needs a row a patient, and all {count} training items as its columns.",
                count=self.width,
            )
        answers = patients[:, self.predictor.used].astype(float)
        require_moderate(answers, self.items)
        return self.scores(answers)

    def predict(self, patients: Any, **reading: Any) -> Bools:
        """Each patient's diagnoses, at the model's cut-offs.

        Parameters
        ----------
        patients, **reading
            As for `predict_proba`.

        Returns
        -------
        ndarray of bool, of shape (patients, labels)
            All False for a patient who gets no probability.

        Examples
        --------
        >>> import tcm_diag
        >>> model = tcm_diag.fit(tcm_diag.simulate(200), model="logistic").model
        >>> model.predict(tcm_diag.simulate(3, seed=1)).dtype
        dtype('bool')
        """
        return self.predict_proba(patients, **reading) >= self.cutoffs

    def read(self, patients: Any, labels: str | None = None, **reading: Any) -> tuple[Study, Bools]:
        """The patients in the training coding, and whose true labels came with them.

        Label columns are found by name. `labels` is needed only for one column that lists them.
        """
        if isinstance(patients, Study):
            if reading:
                raise InputError(
                    "A Study is already read. Give {options} to read_study.", options=list(reading)
                )
            return self._own_part(patients)
        source = pd.DataFrame([patients]) if isinstance(patients, dict | pd.Series) else patients
        codebook = self.codebook if self.labels else replace(self.codebook, labels=())
        study, known = read_patients(source, codebook, labels=labels, horizon=self.horizon, **reading)
        return replace(study, simulated=study.simulated or self.training["simulated"]), known

    def _own_part(self, study: Study) -> tuple[Study, Bools]:
        """The model's items and labels in a study that is coded as the training patients were."""
        columns = {
            (item.name, item.kind, item.values, item.levels): at for at, item in enumerate(study.items)
        }
        places = [columns.get((item.name, item.kind, item.values, item.levels), -1) for item in self.items]
        if -1 in places:
            raise InputError(
                "This Study lacks {item}, or codes it otherwise than the model does. Give the file or the "
                "DataFrame itself.",
                item=self.items[places.index(-1)].name,
            )
        is_labelled = set(self.labels) <= set(study.labels) and study.horizon == self.horizon
        labels = self.labels if is_labelled else ()
        own = replace(
            study.with_items(places),
            Y=study.Y[:, [study.labels.index(label) for label in labels]],
            labels=labels,
            horizon=study.horizon if is_labelled else None,
            weights=None,
            simulated=study.simulated or self.training["simulated"],
        )
        return own, np.full(len(study), is_labelled)

    @property
    def least_answers(self) -> int:
        """How many of its items a patient must answer to get a probability: half."""
        return -(-len(self.items) // 2)

    def scores(self, answers: Floats) -> Floats:
        """From coded answers to the model's own items."""
        scores = self.predictor.predict(self.widened(answers))
        scores[(~np.isnan(answers)).sum(axis=1) < self.least_answers] = np.nan
        return scores

    def widened(self, answers: Floats) -> Floats:
        """In the columns that the predictor was trained on, and complete if it needs them so."""
        X = np.zeros((len(answers), self.width))
        filled = np.isnan(answers) & (not self.predictor.takes_gaps)
        X[:, self.predictor.used] = np.where(filled, self.typical, answers)
        return X

    def items_by_label(self) -> list[Ints]:
        """Each label's items, as positions in `items`."""
        used = self.predictor.used
        return [np.searchsorted(used, self.predictor.used_for(label)) for label in range(len(self.labels))]


def _usual_answers(column: Floats, item: Item) -> Floats:
    """A measurement is kept as the means of its four quarters, so that no one patient's value is stored."""
    answers = np.sort(column[~np.isnan(column)]) if not np.isnan(column).all() else np.zeros(1)
    values, counts = np.unique(answers, return_counts=True)
    if len(values) > _MOST_GRADES and item.kind != "categorical":
        quarters = np.array_split(answers, 4)
        middles = [part.mean() if item.kind == "numeric" else part[len(part) // 2] for part in quarters]
        values, counts = np.unique(middles, return_counts=True)
    return np.array([values, counts / counts.sum()])
