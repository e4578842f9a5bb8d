"""Each option that commands share, once: its kind, bounds, default, title and help.

An option of one command alone is declared in that command's folder.
"""

from dataclasses import dataclass, fields

from tcm_diag.messages import Message
from tcm_diag.option import Option, setting
from tcm_diag.values import (
    Choice,
    ColumnName,
    ColumnNames,
    Either,
    Input,
    Number,
    Output,
    PerColumn,
    Several,
    Switch,
    Text,
    Whole,
    Workers,
)

METHODS = {"rf": Message("Random forest"), "ig": Message("Information gain")}
PROTOCOLS = {
    "nested": Message("Nested: nothing learned from test patients"),
    "paper": Message("Items chosen on all patients (optimistic)"),
}
CALIBRATORS = {
    "none": Message("Uncalibrated"),
    "platt": Message("Platt"),
    "isotonic": Message("Isotonic"),
    "rpr": Message("RPR"),
}
_COUNT = Whole(1, 1_000_000)


@dataclass(frozen=True)
class Settings:
    """What a model needs besides its training rows. Its catalogue entry lists the settings that it reads."""

    method: str = setting(
        Choice(METHODS),
        Message("Ranking"),
        Message(
            "How items are ranked: {rf}, by their importance in a forest, or {ig}, by the information "
            "in each.",
            rf="rf",
            ig="ig",
        ),
        default="rf",
    )
    k: int = setting(
        _COUNT, Message("Items a syndrome"), Message("Items kept for each syndrome."), default=15
    )
    neighbors: int = setting(_COUNT, Message("Neighbours"), Message("Neighbours that vote."), default=10)
    smoothing: float = setting(
        Number(1e-12, 1e6), Message("Smoothing"), Message("ML-kNN's smoothing constant, s."), default=1.0
    )
    trees: int = setting(Whole(1, 100_000), Message("Trees"), Message("Trees in a forest."), default=500)
    seed: int = setting(Whole(0, 2**64), Message("Seed"), Message("Seed of everything random."), default=0)
    jobs: int | None = 1  # None is every core. A workflow shares out its own JOBS
    questions: int | None = setting(
        _COUNT,
        Message("Questions in all"),
        Message("For a points scale: at most this many items over all syndromes together."),
        default=None,
    )
    candidates: tuple[str, ...] = setting(
        Several(ColumnName(), may_be_empty=True),
        Message("Known risk factors"),
        Message("Items that skip the univariate screen."),
        default=(),
    )
    keep: tuple[str, ...] = setting(
        Several(ColumnName(), may_be_empty=True),
        Message("Forced items"),
        Message("Items forced into the model."),
        default=(),
    )
    ties: str = setting(
        Choice({"efron": "Efron", "breslow": "Breslow"}),
        Message("Tied times"),
        Message("How a Cox model treats tied times. SPSS uses {method}.", method="breslow"),
        default="efron",
    )
    penalty: str | float = setting(
        Either(
            Choice({"min": Message("Least deviance"), "1se": Message("Within one SE of the least")}),
            Number(1e-6, 1e6),
        ),
        Message("Lasso penalty"),
        Message(
            "The lasso's penalty: {best} predicts best in inner cross-validation, {sparse} keeps fewer "
            "items, and a number is glmnet's lambda.",
            best="min",
            sparse="1se",
        ),
        default="min",
    )
    svm_c: float = setting(Number(1e-9, 1e9), Message("SVM cost"), Message("The SVM's cost, C."), default=1.0)
    svm_gamma: float | None = setting(
        Number(1e-12, 1e6),
        Message("SVM gamma"),
        Message("The SVM kernel's gamma. By default, 1 / the number of columns."),
        default=None,
    )
    hidden: int = setting(
        Whole(1, 500), Message("Hidden units"), Message("The network's hidden units."), default=5
    )
    weight_decay: float = setting(
        Number(1e-12, 1e9), Message("Weight decay"), Message("The network's penalty."), default=1.0
    )
    degrees: tuple[int, ...] = setting(
        Several(Whole(1, 20)),
        Message("RPR degrees"),
        Message("The degrees that RPR chooses from."),
        default=(4, 6, 8, 12),
    )
    l1_bounds: tuple[float, ...] = setting(
        Several(Number(1e-6, 1e12)),
        Message("RPR bounds"),
        Message("The bounds on its coefficients that RPR chooses from."),
        default=(1.0, 4.0, 16.0, 64.0),
    )

    def __post_init__(self) -> None:
        for name, option in SETTINGS.items():
            if (value := getattr(self, name)) is not option.default:
                object.__setattr__(self, name, option.parse(value))


SETTINGS: dict[str, Option] = {
    part.name: part.metadata["option"].but(name=part.name) for part in fields(Settings) if part.metadata
}
SEED = SETTINGS["seed"]

# Validation

FOLDS = Option("folds", Whole(2, 1_000_000), Message("Folds"), Message("Cross-validation folds."), 10)
REPEATS = Option(
    "repeats", Whole(1, 10_000), Message("Repeats"), Message("Times to repeat with other folds."), 1
)
PROTOCOL = Option(
    "protocol",
    Choice(PROTOCOLS),
    Message("Protocol"),
    Message("With {paper}, items are also chosen on everyone first, as the papers did.", paper="paper"),
    "nested",
)
CUTOFF = Option(
    "cutoff",
    Either(Choice({"prevalence": Message("At prevalence"), "youden": Message("Youden's J")}), Number(0, 1)),
    Message("Cut-off"),
    Message(
        "Where a probability becomes a diagnosis. By default, {syndromes} for syndromes and {one} for one "
        "outcome.",
        syndromes="prevalence",
        one="youden",
    ),
)
BY = Option(
    "by", ColumnName(), Message("Subgroups"), Message("Give the figures for each value of this column too.")
)
NO_SCREEN = Option(
    "no_screen", Switch(), Message("No screen"), Message("Give the classifiers every item."), False
)

# Reading a file. The reader checks these, since only it knows the columns.

DATA = Option(
    "data",
    Input("DATA", "Data"),
    Message("Data file"),
    Message("The patients' file. Without it, a built-in simulated cohort."),
)
LABELS = Option(
    "labels",
    ColumnNames(),
    Message("Syndromes"),
    Message("The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them."),
)
OUTCOME = Option("outcome", ColumnName(), Message("Outcome"), Message("The outcome's column."))
TIME = Option("time", ColumnName(), Message("Follow-up time"), Message("The follow-up time's column."))
HORIZON = Option(
    "horizon", Number(1e-9, 1e12), Message("Horizon"), Message("The outcome is the event by this time.")
)
ITEMS = Option("items", ColumnNames(), Message("Items"), Message("Use only these columns as items."))
EXCLUDE = Option(
    "exclude", ColumnNames(), Message("Columns to leave out"), Message("Leave these columns out.")
)
ID = Option("id", ColumnNames(), Message("Identifier"), Message("The column that identifies a patient."))
GROUP = Option(
    "group",
    ColumnName(),
    Message("Groups for the folds"),
    Message("Rows with one value here stay in one fold."),
)
SPLIT = Option(
    "split",
    PerColumn("COL", "str | Sequence[str]"),
    Message("List column"),
    Message("A column that lists a patient's symptoms in one cell."),
)
POSITIVE = Option(
    "positive",
    PerColumn("[COL=]VALUE"),
    Message("Value that means yes"),
    Message("The value that means yes."),
)
NA = Option(
    "na",
    PerColumn("[COL=]CODES"),
    Message("Missing codes"),
    Message("Codes that mean missing, or none if there are none."),
)
KIND = Option(
    "kind",
    PerColumn("COL=KIND"),
    Message("Kind"),
    Message("What an item is: categorical, graded or numeric."),
)
LEVELS = Option(
    "levels",
    PerColumn("COL=a,b,c"),
    Message("Order of answers"),
    Message("The order of an item's answers. The first is a regression's reference."),
)
BLANK = Option(
    "blank", PerColumn("COL=no|missing"), Message("Meaning of a blank"), Message("What an empty cell means.")
)
FREQUENCY = Option(
    "frequency", ColumnName(), Message("Frequency column"), Message("Each row stands for that many patients.")
)
MIN_COUNT = Option(
    "min_count",
    _COUNT,
    Message("Fewest patients"),
    Message("Leave out listed symptoms and syndromes that fewer patients have."),
)
LAYOUT = Option(
    "layout",
    Choice(
        {"visit": Message("A visit"), "syndrome": Message("One syndrome"), "symptom": Message("One symptom")}
    ),
    Message("What a row is"),
    Message("What a row is. A patient's rows for each syndrome or symptom are joined."),
)
MISSING = Option(
    "missing",
    Choice(
        {"impute": Message("Impute"), "drop": Message("Leave those patients out"), "error": Message("Stop")}
    ),
    Message("Missing answers"),
    Message("What to do about missing answers."),
    "impute",
)
SCALE = Option(
    "scale", Input("SCALE", "Scale | Place"), Message("Scale"), Message("A scale's name or file, or none.")
)
SHEET = Option("sheet", Text("SHEET", "str | int"), Message("Sheet"), Message("The workbook's sheet."))
ENCODING = Option(
    "encoding", Text("NAME"), Message("Encoding"), Message("The text file's encoding, such as gb18030.")
)
READING = (
    *(LABELS, OUTCOME, TIME, HORIZON, ITEMS, EXCLUDE, ID, GROUP, SPLIT, POSITIVE, NA, KIND, LEVELS, BLANK),
    *(FREQUENCY, MIN_COUNT, LAYOUT, MISSING, SCALE, SHEET, ENCODING),
)

# Running and writing. These change no figure, so a run does not record them.

JOBS = Option("jobs", Workers(1, 4096), Message("Cores"), Message("Cores to use. By default, all."))
OUT_FOLDER = Option(
    "out", Output("FOLDER"), Message("Folder for the results"), Message("Save the tables and a report here.")
)
OUT_FILE = Option(
    "out", Output("FILE"), Message("File to write"), Message("The file to write."), required=True
)
FORCE = Option("force", Switch(), Message("Replace"), Message("Replace earlier results."), False)
LANG = Option(
    "lang",
    Choice({"en": "English", "zh": "中文"}),
    Message("Language"),
    Message("The language. By default, your computer's."),
)
