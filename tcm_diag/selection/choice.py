"""What a search among items ends with, whether its models are logistic or Cox's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.selection.contingency import Tests
from tcm_diag.selection.design import Design
from tcm_diag.selection.fitting.regression import Fits, Regression

_LEAST_ROOM, _MOST_ROOM = 30, 200
_EVENTS_A_CANDIDATE = 5


@dataclass(frozen=True, eq=False)
class Selection:
    """The univariate screen, and the model that was chosen from the items that it offered."""

    whole: Design  # of all the study's items
    forced: Bools  # the items that faced no test
    level: float  # of the test that the others had to pass in a model
    tests: Tests
    offered: Ints  # rising
    regression: Regression  # on the offered items
    chosen: Ints  # its columns that the final model has
    near: Fits  # a model to start that one from
    notes: list[Message]

    @cached_property
    def design(self) -> Design:
        return self.regression.design_of(self.chosen)

    @cached_property
    def fitted(self) -> Fits:
        """The final model by maximum likelihood."""
        is_fitted = np.array_equal(self.near.columns, self.chosen)
        return self.near if is_fitted else self.regression.fit(self.chosen, self.near)

    @cached_property
    def final(self) -> Fits:
        """The final model with finite estimates, unshrunk."""
        return self.regression.finite(self.fitted)


def room_for(items: int, level: float, events: float) -> int:
    """How many of the items that pass a screen may go on.

    Where chance alone would pass more than the events can support, a model of them would fit its own
    patients exactly, by noise.
    """
    supported = max(int(events) // _EVENTS_A_CANDIDATE, _LEAST_ROOM)
    return min(supported, _MOST_ROOM) if level * items > supported else _MOST_ROOM


def strongest(
    p: Floats, level: float, invited: Bools, most: int, widths: Ints | None = None
) -> tuple[Ints, list[Message]]:
    """The invited items and those with p below the level, rising. The weakest go if there are too many.

    An item counts as one, or as its number of columns in `widths`.
    """
    passed = np.flatnonzero(invited | (p < level))
    sizes = np.ones(len(passed), np.int64) if widths is None else widths[passed]
    if sizes.sum() <= most:
        return passed, []
    order = np.lexsort([p[passed], ~invited[passed]])
    fitting = passed[order][(sizes[order].cumsum() <= most) | invited[passed[order]]]
    note = Message(
        "{passed} items passed the screen, which is more than one model can weigh. The {count} with the "
        "smallest p went on.",
        passed=len(passed),
        count=len(fitting),
        step="limit",
    )
    return np.sort(fitting), [note] if len(fitting) < len(passed) else []


def estimate_notes(study: Study, regression: Regression, model: Fits) -> list[Message]:
    """What went wrong in finding a model's finite estimates."""
    notes = []
    if separated := sorted({item for item in regression.owners[model.columns[model.infinite]] if item >= 0}):
        notes.append(
            Message(
                "Separation in {items}: some answers, alone or together, occur only with the event or only "
                "without it, so ordinary estimates are infinite. The model's estimates are Firth's.",
                items=[study.items[item].name for item in separated],
                step="firth",
            )
        )
    if not model.converged:
        notes.append(Message("The model did not converge. Do not rely on its coefficients."))
    return notes


def collinear_notes(names: list[str]) -> list[Message]:
    return (
        [Message("Left out as collinear with the items in the model: {items}.", items=names)] if names else []
    )


def term_names(study: Study, design: Design) -> list[str]:
    return [item if level is None else f"{item} = {level}" for item, level, _ in design.terms(study)]
