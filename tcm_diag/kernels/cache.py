"""numba's disk cache, made to follow every kernel's source and to survive damage.

numba's own notices a change only to the file that defines a function, not to the parts that it inlines from
other files, and it raises on a cache file that it cannot read.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys


@cache
def _sources_digest() -> bytes:
    digest = hashlib.sha256()
    for file in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.digest()


class _SealedFiles(IndexDataCacheFile):
    """Whatever cannot be read, or is not what was saved, counts as absent and is compiled again."""

    def _load_index(self) -> dict[Any, str]:
        try:
            return dict(super()._load_index())
        except Exception:  # a damaged pickle can raise anything
            return {}

    def save(self, key: Any, data: Any) -> None:
        content = self._dump(data)
        with suppress(OSError):  # a full disk costs only the next run's time
            super().save(key, (_seal(key, content), content))

    def load(self, key: Any) -> Any:
        with suppress(Exception):
            seal, content = super().load(key)
            if seal == _seal(key, content):  # damaged machine code would crash, not raise
                return pickle.loads(content)
        return None


def _seal(key: Any, content: bytes) -> bytes:
    return hashlib.sha256(_sources_digest() + repr(key).encode() + content).digest()


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _SealedFiles(self.cache_path, self._impl.filename_base, _sources_digest())

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first loads all that it could compile with, which takes a tenth of a second."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)
