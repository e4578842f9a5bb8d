"""MATLAB files with a matrix of answers and a matrix of labels, whole or in a training and a test part."""

import zlib
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy import io, sparse

from tcm_diag.arrays import Floats
from tcm_diag.data.table import Column, Table, check_size, damaged
from tcm_diag.messages import InputError

_ANSWERS = ("data", "x", "features", "feature", "fea")
_LABELS = ("targets", "target", "y", "labels", "label", "gnd")
_FAULTS = (
    io.matlab.MatReadError,
    ValueError,
    TypeError,
    IndexError,
    NotImplementedError,
    OSError,
    zlib.error,
)


def read(path: Path, encoding: str | None) -> Table:
    try:
        shapes = {name: shape for name, shape, _ in io.whosmat(path) if len(shape) == 2}
    except _FAULTS as error:
        raise damaged(path.name, error) from None
    answers, labels = _find(shapes, _ANSWERS), _find(shapes, _LABELS)
    if not answers or len(answers) != len(labels):
        raise InputError(
            "{file} needs the matrices data and targets, or X and Y. It holds: {names}.",
            file=path.name,
            names=list(shapes),
        )
    for names in (answers, labels):
        sides = np.sort([shapes[name] for name in names])
        check_size(int(sides[:, 1].sum()), int(sides[:, 0].max()), path.name)
    try:
        content = io.loadmat(path, variable_names=answers + labels)
        X, Y = _by_patient([content[name] for name in answers], [content[name] for name in labels], path.name)
    except InputError:
        raise
    except (*_FAULTS, KeyError) as error:
        raise damaged(path.name, error) from None
    check_size(len(X), X.shape[1] + Y.shape[1], path.name)
    items = [Column.of(f"att{number}", cells) for number, cells in enumerate(X.T, 1)]
    targets = [Column.of(f"label{number}", cells) for number, cells in enumerate(Y.T, 1)]
    names_of_labels = tuple(column.name for column in targets)
    return Table(items + targets, np.arange(1, len(X) + 1), path.name, names_of_labels, as_is=True)


def _find(shapes: dict[str, Any], usual: tuple[str, ...]) -> list[str]:
    names = {name.lower(): name for name in shapes}
    for forms in (["{}"], ["train_{}", "test_{}"], ["{}_train", "{}_test"]):
        for word in usual:
            if all(form.format(word) in names for form in forms):
                return [names[form.format(word)] for form in forms]
    return []


def _by_patient(answers: list[Any], labels: list[Any], source: str) -> tuple[Floats, Floats]:
    """The parts joined, with a row for each patient. In the ML-kNN paper's labels each has a column."""

    def turns(parts: list[Any]) -> list[list[Floats]]:
        dense = [np.asarray(part.toarray() if sparse.issparse(part) else part, float) for part in parts]
        return [dense, [part.T for part in dense]]

    for X, Y in product(turns(answers), turns(labels)):
        if list(map(len, X)) == list(map(len, Y)):
            return np.vstack(X), np.vstack(Y)
    raise InputError("The answers and the labels in {file} differ in their number of patients.", file=source)
