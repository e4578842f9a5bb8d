"""Lists of where a table's few ones are. With listed symptoms, following them beats reading whole rows."""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Array, Ints

RUN = 16  # a padded list is a whole number of these, since loops of uneven length are slow
SPARE_COLUMNS = 32
_RARE, _LEAST_COLUMNS = 0.04, 200


class Lists(NamedTuple):
    """For each row of a table, the columns that are not 0. Both are empty if the table is read as it is."""

    columns: Ints
    first: Ints  # a row's columns run from its entry to the next row's


NO_LISTS = Lists(np.empty(0, np.uint32), np.empty(0, np.uint64))


def is_sparse(table: Array) -> bool:
    return table.shape[1] >= _LEAST_COLUMNS and np.count_nonzero(table) < _RARE * table.size


def lists_of(table: Array, run: int = 1) -> Lists:
    """Each list is padded to a multiple of `run` with the table's last `SPARE_COLUMNS`."""
    rows, columns = np.divmod(np.flatnonzero(table != 0), table.shape[1])
    sizes = np.bincount(rows, minlength=len(table))
    first = np.append(0, np.cumsum(-(-sizes // run) * run))
    padded = table.shape[1] - 1 - np.arange(first[-1]) % SPARE_COLUMNS
    padded[np.arange(len(rows)) + (first[:-1] - np.cumsum(sizes) + sizes)[rows]] = columns
    return Lists(padded.astype(np.uint32), first.astype(np.uint64))
