"""The `predict` command."""

from tcm_diag import options
from tcm_diag.messages import Message
from tcm_diag.option import Option
from tcm_diag.values import ColumnName, Input, Switch
from tcm_diag.workflows.command import Command

MODEL_FILE = Option(
    "model",
    Input("MODEL", "Model | Place"),
    Message("Model file"),
    Message("A model that fit saved."),
    required=True,
)

COMMAND = Command(
    "predict",
    __name__,
    question=Message("What are these new patients' diagnoses?"),
    help=Message(
        "Diagnose new patients with a saved model.\nThey need answer only the model's items. If their true "
        "labels are there, the model is validated too."
    ),
    title=Message("Predictions for new patients"),
    arguments=(
        MODEL_FILE,
        options.DATA.but(
            kind=Input("DATA", "Data | dict[str, object]"),
            help=Message("The new patients' file."),
            required=True,
        ),
    ),
    options=(
        Option(
            "explain",
            Switch(),
            Message("Explain"),
            Message("Show the answers that raised and lowered each probability."),
            False,
        ),
    ),
    reading=(
        options.LABELS.but(
            kind=ColumnName(), help=Message("One column that lists each patient's true syndromes.")
        ),
        *(
            options.ID,
            options.SPLIT,
            options.POSITIVE,
            options.NA,
            options.BLANK,
            options.FREQUENCY,
            options.LAYOUT,
            options.MISSING,
            options.SHEET,
            options.ENCODING,
            options.BY,
        ),
    ),
    tables="Its main table is `predictions`; with true labels, also `labels`.",
    example='>>> model = tcm_diag.fit(tcm_diag.simulate(200), model="logistic").model\n'
    ">>> len(tcm_diag.predict(model, tcm_diag.simulate(2, seed=1)).predictions)\n12",
)
