"""What the short codes in cells stand for, by column."""

from tcm_diag.messages import Message
from tcm_diag.report.headings import COLUMNS

YES, NO = Message("Yes"), Message("No")

CODES = {
    "model": {
        "prevalence": Message("Prevalence"),
        "mlknn": Message("ML-kNN"),
        "real": Message("REAL"),
        "real-tuned": Message("Tuned REAL"),
        "logistic": Message("Logistic"),
        "stepwise": Message("Stepwise"),
        "forest": Message("Random forest"),
        "svm": Message("SVM"),
        "mlp": Message("Neural network"),
        "stack": Message("Stack"),
        "chain": Message("Classifier chain"),
        "powerset": Message("Label powerset"),
        "all": Message("Treat all"),
        "none": Message("Treat none"),
    },
    "method": {
        "rf": Message("Random forest"),
        "ig": Message("Information gain"),
    },
    "protocol": {
        "nested": Message("Nested: nothing learned from test patients"),
        "paper": Message("Items chosen on all patients (optimistic)"),
    },
    "direction": {
        "+": Message("For"),
        "-": Message("Against"),
        "0": Message("Neither"),
    },
    "calibrator": {
        "none": Message("Uncalibrated"),
        "platt": Message("Platt"),
        "isotonic": Message("Isotonic"),
        "rpr": Message("RPR"),
    },
    "folds": {
        "loo": Message("Leave-one-out"),
        "holdout": Message("Hold-out"),
        "bootstrap": Message("Bootstrap"),
    },
    "fold": {
        "pooled": Message("Pooled"),
    },
    "test": {
        "chi-square": Message("Chi-square"),
        "fisher": Message("Fisher's exact"),
        "fisher-sampled": Message("Fisher's, Monte Carlo"),
        "likelihood-ratio": Message("Likelihood ratio"),
        "none": Message("Not tested"),
    },
    "action": {
        "enter": Message("Entered"),
        "remove": Message("Removed"),
    },
    "kind": {
        "binary": Message("Yes/no"),
        "graded": Message("Graded"),
        "categorical": Message("Categorical"),
        "numeric": Message("Numeric"),
        "answer": Message("Answers differ"),
        "only_in_first": Message("Only in the first entry"),
        "only_in_second": Message("Only in the second entry"),
    },
    "reason": {
        "identifier": Message("Identifier"),
        "name": Message("Name or address"),
        "date": Message("Date"),
        "text": Message("Free text"),
        "empty": Message("No answers"),
        "unnamed": Message("No header"),
        "syndrome": Message("Another syndrome"),
        "follow_up": Message("Follow-up time"),
        "time": Message("Follow-up time"),
        "group": Message("Groups for the folds"),
        "excluded": Message("Not asked for"),
    },
    "problem": {
        "undeclared_code": Message("Likely missing code"),
        "unclear_coding": Message("Unclear coding"),
        "outside_scale": Message("Answer not allowed"),
        "exclusive_answers": Message("Conflicting answers"),
        "does_not_apply": Message("Does not apply"),
        "repeated_identifier": Message("Repeated identifier"),
        "missing_identifier": Message("Missing identifier"),
        "duplicate_patient": Message("Duplicate patient"),
        "gives_label_away": Message("Gives a label away"),
        "rare_label": Message("Rare label"),
        "universal_label": Message("Nearly universal label"),
        "constant_item": Message("Constant item"),
        "missing_label": Message("Missing label"),
        "missing_answer": Message("Missing answer"),
        "no_answers": Message("No answers"),
        "only_in_first": Message("Only in the first entry"),
        "only_in_second": Message("Only in the second entry"),
    },
}
CODES |= {"against": CODES["model"], "metric": COLUMNS}
