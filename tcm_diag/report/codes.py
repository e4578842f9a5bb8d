"""What the short codes in cells stand for, by column. A workflow's `views.py` may add its own `CODES`."""

from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODEL_TITLES
from tcm_diag.options import CALIBRATORS, METHODS, PROTOCOLS
from tcm_diag.report.headings import COLUMNS

INTERCEPT = "(Intercept)"  # in place of an item, in a table of terms
YES, NO = Message("Yes"), Message("No")
KINDS = {
    "binary": Message("Yes/no"),
    "graded": Message("Graded"),
    "categorical": Message("Categorical"),
    "numeric": Message("Numeric"),
}

CODES: dict[str, dict[str, Message]] = {
    "model": {**MODEL_TITLES, "all": Message("Treat all"), "none": Message("Treat none")},
    "method": METHODS,
    "protocol": PROTOCOLS,
    "calibrator": CALIBRATORS,
    "kind": KINDS,
    "test": {
        "chi-square": Message("Chi-square"),
        "yates": Message("Chi-square, Yates"),
        "fisher": Message("Fisher's exact"),
        "fisher-sampled": Message("Fisher's, Monte Carlo"),
        "likelihood-ratio": Message("Likelihood ratio"),
        "none": Message("Not tested"),
    },
}
CODES |= {"against": CODES["model"], "metric": COLUMNS}
