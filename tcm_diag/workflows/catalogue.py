"""The one list of commands, in the order in which a study uses them."""

from tcm_diag.workflows import calibration, describe, manuscript
from tcm_diag.workflows.files import check, scale, simulate
from tcm_diag.workflows.outcome import crossval, screen
from tcm_diag.workflows.prediction import fit, form, predict
from tcm_diag.workflows.syndromes import compare, evaluate, select

COMMANDS = {
    command.name: command
    for command in (
        manuscript.COMMAND,
        check.COMMAND,
        describe.COMMAND,
        select.COMMAND,
        evaluate.COMMAND,
        compare.COMMAND,
        screen.COMMAND,
        crossval.COMMAND,
        calibration.COMMAND,
        fit.COMMAND,
        predict.COMMAND,
        form.COMMAND,
        scale.SHOW,
        scale.TEMPLATE,
        scale.DRAFT,
        simulate.COMMAND,
    )
}
