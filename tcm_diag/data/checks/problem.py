"""One thing that is wrong with a file."""

from dataclasses import dataclass, field

import numpy as np

from tcm_diag.arrays import Ints
from tcm_diag.messages import Message


@dataclass(frozen=True, eq=False)
class Problem:
    """It points at patients by their rows, never by their identifiers."""

    code: str
    sentence: Message
    column: str = ""
    other: str = ""  # a second column, or the values at fault
    rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # as a spreadsheet numbers them
    stops: bool = False  # no analysis will start until it is settled
