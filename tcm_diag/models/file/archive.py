"""The model file: a zip of `model.json` and NumPy arrays. Nothing in it is code."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tcm_diag.lazy import resolve
from tcm_diag.models.file import upgrades
from tcm_diag.models.file.schema import SCHEMA
from tcm_diag.models.file.upgrades import Record
from tcm_diag.models.model import Model
from tcm_diag.problems import InputError

FORMAT = "tcm-diag model"
_INDEX = "model.json"
_MOST_BYTES = 8 * 2**30
_NAMES = {f"tcm_diag.{stored.home}": name for name, stored in SCHEMA.items()}
_DAMAGE = (
    OSError,
    EOFError,
    zipfile.BadZipFile,
    zlib.error,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
)


def write_model(model: Model, path: Path) -> None:
    arrays: dict[str, bytes] = {}
    described = _encode(model, arrays)
    index = {
        "format": FORMAT,
        "version": upgrades.VERSION,
        "sha256": _digest(described, arrays),
        "model": described,
    }
    contents = {_INDEX: json.dumps(index, ensure_ascii=False).encode("utf-8"), **arrays}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            # A ZipInfo has no date, so the same model is the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def load_model(path: str | os.PathLike[str]) -> Model:
    """Open a model file that `fit` saved, in this or any earlier release.

    Parameters
    ----------
    path : str or path
        The model file. It holds no code, so opening it runs none.

    Returns
    -------
    Model
        It has `predict_proba` and `predict` for new patients.

    Examples
    --------
    >>> import tcm_diag
    >>> _ = tcm_diag.fit(tcm_diag.simulate(200), model="logistic", out="model.tcm")
    >>> model = tcm_diag.load_model("model.tcm")
    >>> model.predict_proba(tcm_diag.simulate(3, seed=1)).shape
    (3, 6)
    """
    file = str(path)
    if not Path(path).is_file():
        raise InputError("There is no model file {file}. `tcm-diag fit --out FILE` makes one.", file=file)
    try:
        stored, version = _read(file)
        model = upgrades.each_record(upgrades.upgraded(stored, version), _build)
        if isinstance(model, Model):
            return model
    except InputError:
        raise
    except _DAMAGE:
        pass
    raise InputError(
        "{file} is damaged, or is not a tcm-diag model file. Copy it again, or refit.", file=file
    )


def _read(file: str) -> tuple[Any, int]:
    """The file's records and its format version."""
    with zipfile.ZipFile(file) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
            raise InputError("{file} unpacks to over 8 GB, which is too large for a model.", file=file)
        index = json.loads(archive.read(_INDEX))
        if index["format"] == FORMAT and index["version"] > upgrades.VERSION:
            raise InputError(
                "{file} is a newer model file (version {version}) than this tcm-diag opens. Upgrade "
                "tcm-diag.",
                file=file,
                version=index["version"],
            )
        arrays = {name: archive.read(name) for name in archive.namelist() if name != _INDEX}
    if (
        index["format"] != FORMAT
        or index["version"] < 1
        or index["sha256"] != _digest(index["model"], arrays)
    ):
        raise ValueError
    return _decode(index["model"], arrays), index["version"]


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
        name = _NAMES[f"{type(value).__module__}:{type(value).__name__}"]
        fields = {field: _encode(getattr(value, field), arrays) for field in SCHEMA[name].fields.split()}
        return {"class": name, "fields": fields}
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
            return Record(name, {field: _decode(part, arrays) for field, part in parts.items()})
        case {"dict": parts}:
            return {key: _decode(part, arrays) for key, part in parts.items()}
        case list():
            return tuple(_decode(part, arrays) for part in value)
    return value


def _build(record: Record) -> Any:
    stored = SCHEMA[record.name]
    if set(record.fields) != set(stored.fields.split()):
        raise ValueError
    return resolve(f"tcm_diag.{stored.home}")(**record.fields)
