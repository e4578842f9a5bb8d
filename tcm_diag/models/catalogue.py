"""The one list of models. A model's module is imported only when it is fitted."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tcm_diag.lazy import resolve
from tcm_diag.messages import Message
from tcm_diag.option import Option
from tcm_diag.options import Settings
from tcm_diag.values import Choice, Several

if TYPE_CHECKING:
    from tcm_diag.models.base import Learner


@dataclass(frozen=True)
class ModelEntry:
    title: Message
    learner: str  # `module:function`, under tcm_diag.models
    settings: tuple[str, ...] = ()  # the fields of Settings that it reads, besides the seed
    sentence: Callable[[Settings], Message] | None = None  # for a methods paragraph
    takes_gaps: bool = False  # otherwise missing answers are filled in for it
    takes_weights: bool = False  # otherwise its odds are corrected for censoring
    holds_patients: bool = False  # its file keeps training patients' answers
    needs_screen: bool = True  # for one outcome, it gets only the items that pass the univariate screen

    @property
    def ranks_items(self) -> bool:
        return "method" in self.settings


def _describe_lasso(settings: Settings) -> Message:
    rules = {
        "min": Message("that with the least deviance in five-fold cross-validation of the training patients"),
        "1se": Message(
            "the largest whose deviance, in five-fold cross-validation of the training patients, was within "
            "one standard error of the least"
        ),
    }
    sentence = Message(
        "Lasso logistic regression was fitted to standardised items, and its penalty λ was {rule}.",
        rule=rules[settings.penalty] if isinstance(settings.penalty, str) else f"{settings.penalty:g}",
        cites=["Friedman 2010"],
    )
    if not settings.keep:
        return sentence
    return Message("{sentence} These were not penalised: {items}.", sentence=sentence, items=settings.keep)


_REAL_SETTINGS = ("method", "k", "neighbors", "smoothing", "trees")

CATALOGUE = {
    "prevalence": ModelEntry(
        Message("Prevalence"),
        "prevalence:fit_prevalence",
        (),
        lambda _: Message("The prevalence model gave every patient the prevalence in the training patients."),
        takes_gaps=True,
        takes_weights=True,
        needs_screen=False,
    ),
    "mlknn": ModelEntry(
        Message("ML-kNN"),
        "neighbours.mlknn:fit_mlknn",
        ("neighbors", "smoothing"),
        lambda settings: Message(
            "ML-kNN used all items, {neighbors} neighbours and smoothing {smoothing:g}.",
            neighbors=settings.neighbors,
            smoothing=settings.smoothing,
            cites=["Zhang 2007"],
        ),
        holds_patients=True,
    ),
    "real": ModelEntry(
        Message("REAL"),
        "neighbours.real:fit_real",
        _REAL_SETTINGS,
        lambda settings: Message(
            "REAL ran ML-kNN, with {neighbors} neighbours and smoothing {smoothing:g}, on the best items of "
            "each ranking, scaled to [0, 1]; neighbours at equal distance shared the places left.",
            neighbors=settings.neighbors,
            smoothing=settings.smoothing,
            cites=["Liu 2012"],
        ),
        holds_patients=True,
    ),
    "real-tuned": ModelEntry(
        Message("Tuned REAL"),
        "neighbours.real_tuned:fit_real_tuned",
        _REAL_SETTINGS,
        lambda settings: Message(
            "Tuned REAL used at most {k} items of each ranking, weighted by their scores; ridge logistic "
            "regression joined neighbour votes at several subset sizes and numbers of neighbours, by inner "
            "cross-validation.",
            k=settings.k,
        ),
        holds_patients=True,
    ),
    "points": ModelEntry(
        Message("Points scale"),
        "points.fit:fit_points",
        ("k", "questions", "keep"),
        lambda settings: Message(
            "For the points scale, measurements were cut into at most four bands at round numbers, and items "
            "were chosen one at a time to reproduce a ridge regression on all of them ({limit}). A penalised "
            "logistic model of those items was rounded to whole points from -5 to 5, with grades kept in "
            "order, and a logistic curve turned each total into a probability.",
            limit=Message("at most {k} a scale", k=settings.k)
            if settings.questions is None
            else Message("at most {k} a scale and {count} in all", k=settings.k, count=settings.questions),
        ),
        takes_gaps=True,
        takes_weights=True,
        needs_screen=False,
    ),
    "logistic": ModelEntry(
        Message("Logistic"),
        "regression.logistic:fit_logistic",
        (),
        lambda _: Message("Logistic regression had a ridge penalty, chosen by inner cross-validation."),
        takes_gaps=True,
        takes_weights=True,
    ),
    "lasso": ModelEntry(
        Message("Lasso"),
        "regression.lasso:fit_lasso",
        ("penalty", "keep"),
        _describe_lasso,
        takes_gaps=True,
        takes_weights=True,
        needs_screen=False,
    ),
    "stepwise": ModelEntry(
        Message("Stepwise"),
        "regression.stepwise:fit_stepwise",
        ("candidates", "keep"),
        takes_gaps=True,
        takes_weights=True,
        needs_screen=False,
    ),
    "cox": ModelEntry(
        Message("Cox regression"),
        "regression.cox:fit_cox",
        ("candidates", "keep", "ties"),
        takes_gaps=True,
        takes_weights=True,
        needs_screen=False,
    ),
    "forest": ModelEntry(
        Message("Random forest"),
        "nonlinear.forest:fit_forest",
        ("trees",),
        lambda settings: Message(
            "Each random forest had {trees} trees.",
            trees=settings.trees,
            cites=["Breiman 2001"],
        ),
    ),
    "svm": ModelEntry(
        Message("SVM"),
        "nonlinear.svm:fit_svm",
        ("svm_c", "svm_gamma"),
        lambda settings: Message(
            "The SVM had a radial kernel on standardised items, with C = {c:g} and gamma = {gamma}; its "
            "uncalibrated score is the sigmoid of its margin, which is not a probability.",
            c=settings.svm_c,
            gamma=settings.svm_gamma or Message("1 / the number of columns"),
        ),
        takes_weights=True,
        holds_patients=True,
    ),
    "mlp": ModelEntry(
        Message("Neural network"),
        "nonlinear.mlp:fit_mlp",
        ("hidden", "weight_decay"),
        lambda settings: Message(
            "The feed-forward network had one hidden layer of {hidden} logistic units on standardised items, "
            "with weight decay {decay:g}.",
            hidden=settings.hidden,
            decay=settings.weight_decay,
        ),
        takes_weights=True,
    ),
    "stack": ModelEntry(
        Message("Stack"),
        "ensembles.stack:fit_stack",
        _REAL_SETTINGS,
        lambda _: Message(
            "The stack joined tuned REAL, the forest and logistic regression on their held-out predictions."
        ),
        holds_patients=True,
    ),
    "chain": ModelEntry(
        Message("Classifier chain"),
        "ensembles.transformations:fit_chain",
        (),
        lambda _: Message("The classifier chain linked logistic regressions, commonest syndrome first."),
    ),
    "powerset": ModelEntry(
        Message("Label powerset"),
        "ensembles.transformations:fit_powerset",
        (),
        lambda _: Message(
            "The label powerset was a multinomial logistic model of the syndrome combinations."
        ),
    ),
}
MODELS = tuple(CATALOGUE)
CLASSIFIERS = ("logistic", "forest", "svm", "mlp")  # those that the lymphoma study calibrates
MODEL_TITLES = {name: entry.title for name, entry in CATALOGUE.items()}

MODEL = Option("model", Choice(MODEL_TITLES), Message("Model"), Message("The model."))
SEVERAL_MODELS = Option("models", Several(MODEL.kind), Message("Models"), Message("The models to test."))


def learner(model: str) -> "Learner":
    """The model's learner, for any study: with missing answers and censored patients, or without."""
    entry = CATALOGUE[MODEL.parse(model)]
    steps = ["censored:weighting" if entry.takes_weights else "censored:scaling_odds"]
    steps += [] if entry.takes_gaps else ["base:filling"]
    fit = resolve(f"tcm_diag.models.{entry.learner}")
    for step in steps:
        fit = resolve(f"tcm_diag.models.{step}")(fit)
    return fit


def settings_of(models: Iterable[str]) -> set[str]:
    """The names of the settings that any of these models reads."""
    return {name for model in models for name in CATALOGUE[model].settings}


def describe_models(models: Iterable[str], settings: Settings) -> list[Message]:
    """A methods sentence for each model that needs more than its name."""
    return [sentence(settings) for model in models if (sentence := CATALOGUE[model].sentence)]
