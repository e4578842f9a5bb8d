"""The model file: a zip of `model.json` and NumPy arrays. Nothing in it is code.

The JSON is the model's dataclasses field by field. Renaming a stored class or field therefore changes the
format, and needs a new version and a migration here.
"""

import hashlib
import io
import json
import os
import zipfile
import zlib
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tcm_diag.models.model import Model
from tcm_diag.problems import InputError

FORMAT, VERSION = "tcm-diag model", 1
_INDEX = "model.json"
_MOST_BYTES = 8 * 2**30
_NOT_STORED = ("notes", "training_scores")

# The only classes that a file can name.
HOMES = {
    "Model": "models.model",
    "Item": "data.item",
    "Design": "selection.design",
    "EachLabel": "models.base",
    "Screened": "models.screened",
    "Prevalence": "models.prevalence",
    "Patterns": "models.neighbours.votes",
    "NeighbourModel": "models.neighbours.mlknn",
    "TunedNeighbours": "models.neighbours.real_tuned",
    "Blend": "models.ensembles.blend",
    "Linear": "models.regression.linear",
    "Forest": "models.nonlinear.forest",
    "Trees": "models.nonlinear.forest",
    "Stack": "models.ensembles.stack",
    "UnitColumns": "models.unit_columns",
    "Chain": "models.ensembles.transformations",
    "Powerset": "models.ensembles.transformations",
    "Standardised": "models.scaling",
    "SupportVectors": "models.nonlinear.svm",
    "Network": "models.nonlinear.mlp",
    "Calibrated": "models.calibrated",
    "Unchanged": "calibration.curve",
    "Sigmoid": "calibration.platt",
    "Steps": "calibration.isotonic",
    "Polynomial": "calibration.rpr",
}


def write_model(model: Model, path: Path) -> None:
    arrays: dict[str, bytes] = {}
    described = _encode(model, arrays)
    index = {"format": FORMAT, "version": VERSION, "sha256": _digest(described, arrays), "model": described}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {
            _INDEX: json.dumps(index, ensure_ascii=False).encode("utf-8"),
            **arrays,
        }.items():
            # A ZipInfo has no date, so the same model is the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def load_model(path: str | os.PathLike[str]) -> Model:
    """Open a file that `fit` saved, in this or any earlier release."""
    file = str(path)
    if not Path(path).is_file():
        raise InputError("There is no model file {file}. `tcm-diag fit --out FILE` makes one.", file=file)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                raise InputError("{file} unpacks to over 8 GB, which is too large for a model.", file=file)
            index = json.loads(archive.read(_INDEX))
            if index["format"] == FORMAT and index["version"] > VERSION:
                raise InputError(
                    "{file} is a newer model file (version {version}) than this tcm-diag opens. Upgrade "
                    "tcm-diag.",
                    file=file,
                    version=index["version"],
                )
            arrays = {name: archive.read(name) for name in archive.namelist() if name != _INDEX}
        if (index["format"], index["version"], index["sha256"]) == (
            FORMAT,
            VERSION,
            _digest(index["model"], arrays),
        ):
            return _decode(index["model"], arrays)
    except InputError:
        raise
    except (
        OSError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        TypeError,
        ValueError,
        RuntimeError,
    ):
        pass
    raise InputError(
        "{file} is damaged, or is not a tcm-diag model file. Copy it again, or refit.", file=file
    )


def _digest(described: Any, arrays: dict[str, bytes]) -> str:
    """Kernels trust their arrays, so a changed file must not get as far as them."""
    digest = hashlib.sha256(json.dumps(described).encode("ascii"))
    for name in sorted(arrays):
        digest.update(arrays[name])
    return digest.hexdigest()


def _encode(value: Any, arrays: dict[str, bytes]) -> Any:
    if isinstance(value, np.ndarray):
        content, name = io.BytesIO(), f"arrays/{len(arrays)}.npy"
        np.save(content, np.ascontiguousarray(value), allow_pickle=False)
        arrays[name] = content.getvalue()
        return {"array": name}
    if is_dataclass(value):
        if type(value).__name__ not in HOMES:
            raise TypeError(f"{type(value).__name__} is not part of the model file format")
        stored = (field.name for field in fields(value) if field.name not in _NOT_STORED)
        return {
            "class": type(value).__name__,
            "fields": {n: _encode(getattr(value, n), arrays) for n in stored},
        }
    if isinstance(value, dict):
        return {"dict": {key: _encode(part, arrays) for key, part in value.items()}}
    if isinstance(value, tuple | list):
        return [_encode(part, arrays) for part in value]
    return value.item() if isinstance(value, np.generic) else value


def _decode(value: Any, arrays: dict[str, bytes]) -> Any:
    match value:
        case {"array": name}:
            return np.load(io.BytesIO(arrays[name]), allow_pickle=False)
        case {"class": name, "fields": parts}:
            kind = getattr(import_module(f"tcm_diag.{HOMES[name]}"), name)
            return kind(**{field: _decode(part, arrays) for field, part in parts.items()})
        case {"dict": parts}:
            return {key: _decode(part, arrays) for key, part in parts.items()}
        case list():
            return tuple(_decode(part, arrays) for part in value)
    return value
