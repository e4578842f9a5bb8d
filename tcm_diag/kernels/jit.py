"""How every kernel is compiled: on first use, cached on disk, and free of the GIL."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import register_jitable

from tcm_diag.kernels.cache import KernelCache
from tcm_diag.messages import Message

Function = TypeVar("Function", bound=Callable[..., Any])

# Reassociation lets sums use vector instructions; infinities and NaN keep their meaning.
_FAST_SUMS = {"reassoc", "contract", "nsz"}
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function, **options: Any) -> Function:
    """Compile a serial loop. Threads come from outside, since numba's own do not survive a fork."""
    compiled: Any = numba.njit(function, **_OPTIONS, **options)
    with suppress(RuntimeError):  # no cache folder is writable
        compiled._cache = KernelCache(function)
    return compiled


def inlined(function: Function) -> Function:
    """A part of other kernels that makes no arrays, and so need not count references to those it is given."""
    options = {"_nrt": False, "forceinline": True, "fastmath": _FAST_SUMS, "error_model": "numpy"}
    return register_jitable(no_cfunc_wrapper=True, **options)(function)


def summing_kernel(function: Function) -> Function:
    """A kernel whose floating-point sums may be reordered for speed."""
    return kernel(function, fastmath=_FAST_SUMS)


def callee(function: Function, **options: Any) -> Function:
    """A function that only kernels may call. It compiles sooner, with no way in from Python and no cache."""
    return numba.njit(function, **(_OPTIONS | options | {"no_cpython_wrapper": True}))


def summing_callee(function: Function) -> Function:
    return callee(function, fastmath=_FAST_SUMS)


class _AnnounceCompiling(event.Listener):
    announced = False

    def on_start(self, started: event.Event) -> None:
        if not self.announced and started.data["dispatcher"].py_func.__module__.startswith(__package__):
            self.announced = True
            logging.getLogger("tcm_diag").info(
                Message("Compiling for this computer. This takes some seconds, on first use only.")
            )

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _AnnounceCompiling())
