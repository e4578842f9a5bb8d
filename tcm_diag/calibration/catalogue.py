"""The calibrators by name."""

from tcm_diag.arrays import Bools, Floats
from tcm_diag.calibration.curve import Curve, Unchanged
from tcm_diag.calibration.isotonic import fit_isotonic
from tcm_diag.calibration.platt import fit_platt
from tcm_diag.calibration.rpr import fit_rpr
from tcm_diag.messages import Message
from tcm_diag.options import CALIBRATORS, Settings
from tcm_diag.problems import require_one_of


def fit_curve(
    calibrator: str,
    scores: Floats,
    y: Bools,
    settings: Settings,
    from_sigmoid: bool,
    weights: Floats | None = None,
) -> Curve:
    """`from_sigmoid` says that the scores are the sigmoid of a margin, which Platt's method then uses."""
    require_one_of("calibrator", calibrator, CALIBRATORS)
    if calibrator == "platt":
        return fit_platt(scores, y, from_sigmoid, weights)
    if calibrator == "isotonic":
        return fit_isotonic(scores, y, weights)
    if calibrator == "rpr":
        return fit_rpr(scores, y, settings.degrees, settings.l1_bounds, settings.seed, weights)
    return Unchanged()


def curve_notes(calibrator: str, curve: Curve, scores: Floats) -> list[Message]:
    """What went wrong in fitting `curve` to these scores."""
    notes = []
    if calibrator != "none" and scores.min() == scores.max():
        notes.append(Message("All scores were equal, so calibration gives every patient the same risk."))
    if not curve.converged:
        notes.append(
            Message(
                "The {calibrator} calibrator did not converge; its curve may not be the best fit.",
                calibrator=calibrator,
            )
        )
    return notes
