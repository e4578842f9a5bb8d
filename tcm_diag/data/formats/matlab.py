"""MATLAB files with a matrix of answers and a matrix of labels, whole or in a training and a test part."""

import zlib
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from scipy import io, sparse

from tcm_diag.arrays import Floats
from tcm_diag.data.table import Column, Table, check_size, damaged
from tcm_diag.problems import InputError

Shape: TypeAlias = tuple[int, int]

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
    axes = _patient_axes([shapes[name] for name in answers], [shapes[name] for name in labels], path.name)
    try:
        content = io.loadmat(path, variable_names=answers + labels)
        X = np.vstack([_dense(content[name], axes[0]) for name in answers])
        Y = np.vstack([_dense(content[name], axes[1]) for name in labels])
    except (*_FAULTS, KeyError) as error:
        raise damaged(path.name, error) from None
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


def _dense(matrix: Any, patient_axis: int) -> Floats:
    cells = np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, float)
    return cells.T if patient_axis else cells


def _patient_axes(answers: list[Shape], labels: list[Shape], source: str) -> tuple[int, int]:
    """Along which axis each matrix has its patients. In the ML-kNN paper's labels each has a column."""
    for x, y in product((0, 1), repeat=2):
        if (rows := [shape[x] for shape in answers]) == [shape[y] for shape in labels]:
            width = max(shape[1 - x] for shape in answers) + max(shape[1 - y] for shape in labels)
            check_size(sum(rows), width, source)
            return x, y
    raise InputError("The answers and the labels in {file} differ in their number of patients.", file=source)
