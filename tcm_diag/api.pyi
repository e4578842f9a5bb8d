# Written by .ci/write_stub.py from the declarations of the options. Do not edit it.

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from tcm_diag.data.scales.scale import Scale
from tcm_diag.models.model import Model
from tcm_diag.report.files import Place
from tcm_diag.result import Result
from tcm_diag.workflows.common import Data
from tcm_diag.workflows.manuscript.paper import Manuscript
from tcm_diag.workflows.prediction.fit.run import Fitted

def manuscript(
    data: Data | None = None,
    *,
    test: Data | float | None = None,
    model: str | None = None,
    models: str | Iterable[str] = ('prevalence', 'mlknn', 'real', 'logistic', 'forest'),
    cutoff: str | float | None = None,
    by: str | None = None,
    folds: int = 10,
    seed: int = 0,
    method: str = 'rf',
    k: int = 15,
    neighbors: int = 10,
    smoothing: float = 1.0,
    trees: int = 500,
    questions: int | None = None,
    candidates: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    ties: str = 'efron',
    penalty: str | float = 'min',
    svm_c: float = 1.0,
    svm_gamma: float | None = None,
    hidden: int = 5,
    weight_decay: float = 1.0,
    labels: str | Sequence[str] | None = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    id: str | Sequence[str] | None = None,
    group: str | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    kind: object | None = None,
    levels: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    scale: Scale | Place | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Manuscript:
    r"""Write a whole study's methods and results in Word.

    It describes the patients, builds and validates a model, and saves the report with its tables, figures, model, form and codebook.

    Parameters
    ----------
    data : Data, optional
        The patients' file. Without it, a built-in simulated cohort.
    test : Data | float, optional
        Patients to keep for validation: another file, those with one answer such as a centre, or a share.
    model : str, optional
        The model to report. By default, points; for an outcome, stepwise or cox.
    models : str | Iterable[str], default ('prevalence', 'mlknn', 'real', 'logistic', 'forest')
        For syndromes: the models to compare it with.
    cutoff : str | float, optional
        Where a probability becomes a diagnosis. By default, prevalence for syndromes and youden for one
        outcome.
    by : str, optional
        Give the figures for each value of this column too.
    folds : int, default 10
        Cross-validation folds.
    seed : int, default 0
        Seed of everything random.
    method : str, default 'rf'
        How items are ranked: rf, by their importance in a forest, or ig, by the information in each.
    k : int, default 15
        Items kept for each syndrome.
    neighbors : int, default 10
        Neighbours that vote.
    smoothing : float, default 1.0
        ML-kNN's smoothing constant, s.
    trees : int, default 500
        Trees in a forest.
    questions : int, optional
        For a points scale: at most this many items over all syndromes together.
    candidates : str | Iterable[str], default ()
        Items that skip the univariate screen.
    keep : str | Iterable[str], default ()
        Items forced into the model.
    ties : str, default 'efron'
        How a Cox model treats tied times. SPSS uses breslow.
    penalty : str | float, default 'min'
        The lasso's penalty: min predicts best in inner cross-validation, 1se keeps fewer items, and a
        number is glmnet's lambda.
    svm_c : float, default 1.0
        The SVM's cost, C.
    svm_gamma : float, optional
        The SVM kernel's gamma. By default, 1 / the number of columns.
    hidden : int, default 5
        The network's hidden units.
    weight_decay : float, default 1.0
        The network's penalty.
    labels : str | Sequence[str], optional
        The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them.
    outcome : str, optional
        The outcome's column.
    time : str, optional
        The follow-up time's column.
    horizon : float, optional
        The outcome is the event by this time.
    items : str | Sequence[str], optional
        Use only these columns as items.
    exclude : str | Sequence[str], optional
        Leave these columns out.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    kind : object, optional
        What an item is: categorical, graded or numeric.
    levels : object, optional
        The order of an item's answers. The first is a regression's reference.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    scale : Scale | Place, optional
        A scale's name or file, or none.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    out : Place, optional
        Save the tables and a report here.
    jobs : int, optional
        Cores to use. By default, all.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Manuscript
        Its main table is `labels`, the validation. `parts` holds each workflow's result, and `model` the
        model.

    Examples
    --------
    >>> import tcm_diag
    >>> paper = tcm_diag.manuscript(outcome="outcome", test=0.3, folds=3)
    >>> paper.labels["set"].tolist()
    ['training', 'test']
    """

def check(
    data: Data | None = None,
    second: Data | None = None,
    *,
    labels: str | Sequence[str] | None = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    id: str | Sequence[str] | None = None,
    group: str | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    kind: object | None = None,
    levels: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    scale: Scale | Place | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    out: Place | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Result:
    r"""Show how a file is read and what is wrong with it.

    The command exits 2 if the coding is ambiguous. Given two entries of the same forms, it compares them and exits 1 if they differ.

    Parameters
    ----------
    data : Data, optional
        The patients' file. Without it, a built-in simulated cohort.
    second : Data, optional
        The same forms, entered again.
    labels : str | Sequence[str], optional
        The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them.
    outcome : str, optional
        The outcome's column.
    time : str, optional
        The follow-up time's column.
    horizon : float, optional
        The outcome is the event by this time.
    items : str | Sequence[str], optional
        Use only these columns as items.
    exclude : str | Sequence[str], optional
        Leave these columns out.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    kind : object, optional
        What an item is: categorical, graded or numeric.
    levels : object, optional
        The order of an item's answers. The first is a regression's reference.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    scale : Scale | Place, optional
        A scale's name or file, or none.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    out : Place, optional
        Save the tables and a report here.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Result
        Its main tables are `overview`, `items`, `labels` and `problems`.

    Examples
    --------
    >>> import tcm_diag
    >>> int(tcm_diag.check(tcm_diag.simulate(200)).overview["patients"][0])
    200
    """

def describe(
    data: Data | None = None,
    *,
    by: str | None = None,
    seed: int = 0,
    labels: str | Sequence[str] | None = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    id: str | Sequence[str] | None = None,
    group: str | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    kind: object | None = None,
    levels: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    scale: Scale | Place | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Result:
    r"""Describe the patients, as a paper's first table does.

    By syndrome, by outcome or by any column, with the test that fits each item. With a follow-up time, also its median and Kaplan-Meier curves.

    Parameters
    ----------
    data : Data, optional
        The patients' file. Without it, a built-in simulated cohort.
    by : str, optional
        The column whose answers are the groups. By default, the syndromes or the outcome.
    seed : int, default 0
        Seed of everything random.
    labels : str | Sequence[str], optional
        The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them.
    outcome : str, optional
        The outcome's column.
    time : str, optional
        The follow-up time's column.
    horizon : float, optional
        The outcome is the event by this time.
    items : str | Sequence[str], optional
        Use only these columns as items.
    exclude : str | Sequence[str], optional
        Leave these columns out.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    kind : object, optional
        What an item is: categorical, graded or numeric.
    levels : object, optional
        The order of an item's answers. The first is a regression's reference.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    scale : Scale | Place, optional
        A scale's name or file, or none.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    out : Place, optional
        Save the tables and a report here.
    jobs : int, optional
        Cores to use. By default, all.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Result
        Its main table is `characteristics`.

    Examples
    --------
    >>> import tcm_diag
    >>> table = tcm_diag.describe(outcome="outcome").characteristics
    >>> table.query("item == 'age'")["test"].unique().tolist()
    ['t']
    """

def select(
    data: Data | None = None,
    *,
    method: str | Iterable[str] = ('rf',),
    k: int = 15,
    resamples: int = 20,
    trees: int = 500,
    seed: int = 0,
    labels: str | Sequence[str] | None = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    id: str | Sequence[str] | None = None,
    group: str | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    kind: object | None = None,
    levels: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    scale: Scale | Place | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Result:
    r"""List the items that best mark each syndrome.

    Parameters
    ----------
    data : Data, optional
        The patients' file. Without it, a built-in simulated cohort.
    method : str | Iterable[str], default ('rf',)
        How items are ranked: rf, by their importance in a forest, or ig, by the information in each.
    k : int, default 15
        Items kept for each syndrome.
    resamples : int, default 20
        Random halves that give each item's stability, and shuffles that show chance; 0 for none.
    trees : int, default 500
        Trees in a forest.
    seed : int, default 0
        Seed of everything random.
    labels : str | Sequence[str], optional
        The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them.
    outcome : str, optional
        The outcome's column.
    time : str, optional
        The follow-up time's column.
    horizon : float, optional
        The outcome is the event by this time.
    items : str | Sequence[str], optional
        Use only these columns as items.
    exclude : str | Sequence[str], optional
        Leave these columns out.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    kind : object, optional
        What an item is: categorical, graded or numeric.
    levels : object, optional
        The order of an item's answers. The first is a regression's reference.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    scale : Scale | Place, optional
        A scale's name or file, or none.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    out : Place, optional
        Save the tables and a report here.
    jobs : int, optional
        Cores to use. By default, all.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Result
        Its main table is `ranking`.

    Examples
    --------
    >>> import tcm_diag
    >>> tcm_diag.select(tcm_diag.simulate(200), method="ig", k=3).ranking.shape[0]
    18
    """

def evaluate(
    data: Data | None = None,
    *,
    method: str | Iterable[str] = ('rf', 'ig'),
    k: str | int | Iterable[int] | None = None,
    folds: int = 10,
    repeats: int = 1,
    protocol: str = 'nested',
    tune: bool = False,
    cutoff: str | float | None = None,
    seed: int = 0,
    neighbors: int = 10,
    smoothing: float = 1.0,
    trees: int = 500,
    labels: str | Sequence[str] | None = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    id: str | Sequence[str] | None = None,
    group: str | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    kind: object | None = None,
    levels: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    scale: Scale | Place | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    by: str | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Result:
    r"""Cross-validate REAL over subset sizes.

    Prevalence alone and ML-kNN on all items are the baselines.

    Parameters
    ----------
    data : Data, optional
        The patients' file. Without it, a built-in simulated cohort.
    method : str | Iterable[str], default ('rf', 'ig')
        How items are ranked: rf, by their importance in a forest, or ig, by the information in each.
    k : str | int | Iterable[int], optional
        Numbers of items a syndrome to try. By default, 112, 100, 70, 60, 50, 40, 30, 20, 15, 10, 5.
    folds : int, default 10
        Cross-validation folds.
    repeats : int, default 1
        Times to repeat with other folds.
    protocol : str, default 'nested'
        With paper, items are also chosen on everyone first, as the papers did.
    tune : bool, default False
        Add REAL tuned on the training folds alone: an honest row.
    cutoff : str | float, optional
        Where a probability becomes a diagnosis. By default, prevalence for syndromes and youden for one
        outcome.
    seed : int, default 0
        Seed of everything random.
    neighbors : int, default 10
        Neighbours that vote.
    smoothing : float, default 1.0
        ML-kNN's smoothing constant, s.
    trees : int, default 500
        Trees in a forest.
    labels : str | Sequence[str], optional
        The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them.
    outcome : str, optional
        The outcome's column.
    time : str, optional
        The follow-up time's column.
    horizon : float, optional
        The outcome is the event by this time.
    items : str | Sequence[str], optional
        Use only these columns as items.
    exclude : str | Sequence[str], optional
        Leave these columns out.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    kind : object, optional
        What an item is: categorical, graded or numeric.
    levels : object, optional
        The order of an item's answers. The first is a regression's reference.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    scale : Scale | Place, optional
        A scale's name or file, or none.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    by : str, optional
        Give the figures for each value of this column too.
    out : Place, optional
        Save the tables and a report here.
    jobs : int, optional
        Cores to use. By default, all.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Result
        Its main tables are `summary`, `labels` and `differences`.

    Examples
    --------
    >>> import tcm_diag
    >>> result = tcm_diag.evaluate(tcm_diag.simulate(200), method="ig", k=[5, 15], folds=3)
    >>> result.summary['model'].tolist()
    ['real', 'real', 'mlknn', 'prevalence']
    """

def compare(
    data: Data | None = None,
    *,
    models: str | Iterable[str] = ('prevalence', 'mlknn', 'real', 'real-tuned', 'points', 'logistic', 'forest', 'stack'),
    folds: int = 10,
    repeats: int = 1,
    cutoff: str | float | None = None,
    seed: int = 0,
    method: str = 'rf',
    k: int = 15,
    neighbors: int = 10,
    smoothing: float = 1.0,
    trees: int = 500,
    questions: int | None = None,
    candidates: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    ties: str = 'efron',
    penalty: str | float = 'min',
    svm_c: float = 1.0,
    svm_gamma: float | None = None,
    hidden: int = 5,
    weight_decay: float = 1.0,
    labels: str | Sequence[str] | None = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    id: str | Sequence[str] | None = None,
    group: str | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    kind: object | None = None,
    levels: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    scale: Scale | Place | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    by: str | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Result:
    r"""Cross-validate several models on the same folds.

    Parameters
    ----------
    data : Data, optional
        The patients' file. Without it, a built-in simulated cohort.
    models : str | Iterable[str], default ('prevalence', 'mlknn', 'real', 'real-tuned', 'points', 'logistic', 'forest', 'stack')
        The models to test.
    folds : int, default 10
        Cross-validation folds.
    repeats : int, default 1
        Times to repeat with other folds.
    cutoff : str | float, optional
        Where a probability becomes a diagnosis. By default, prevalence for syndromes and youden for one
        outcome.
    seed : int, default 0
        Seed of everything random.
    method : str, default 'rf'
        How items are ranked: rf, by their importance in a forest, or ig, by the information in each.
    k : int, default 15
        Items kept for each syndrome.
    neighbors : int, default 10
        Neighbours that vote.
    smoothing : float, default 1.0
        ML-kNN's smoothing constant, s.
    trees : int, default 500
        Trees in a forest.
    questions : int, optional
        For a points scale: at most this many items over all syndromes together.
    candidates : str | Iterable[str], default ()
        Items that skip the univariate screen.
    keep : str | Iterable[str], default ()
        Items forced into the model.
    ties : str, default 'efron'
        How a Cox model treats tied times. SPSS uses breslow.
    penalty : str | float, default 'min'
        The lasso's penalty: min predicts best in inner cross-validation, 1se keeps fewer items, and a
        number is glmnet's lambda.
    svm_c : float, default 1.0
        The SVM's cost, C.
    svm_gamma : float, optional
        The SVM kernel's gamma. By default, 1 / the number of columns.
    hidden : int, default 5
        The network's hidden units.
    weight_decay : float, default 1.0
        The network's penalty.
    labels : str | Sequence[str], optional
        The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them.
    outcome : str, optional
        The outcome's column.
    time : str, optional
        The follow-up time's column.
    horizon : float, optional
        The outcome is the event by this time.
    items : str | Sequence[str], optional
        Use only these columns as items.
    exclude : str | Sequence[str], optional
        Leave these columns out.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    kind : object, optional
        What an item is: categorical, graded or numeric.
    levels : object, optional
        The order of an item's answers. The first is a regression's reference.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    scale : Scale | Place, optional
        A scale's name or file, or none.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    by : str, optional
        Give the figures for each value of this column too.
    out : Place, optional
        Save the tables and a report here.
    jobs : int, optional
        Cores to use. By default, all.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Result
        Its main tables are `summary`, `differences` and `labels`.

    Examples
    --------
    >>> import tcm_diag
    >>> result = tcm_diag.compare(tcm_diag.simulate(200), models="prevalence,logistic", folds=3)
    >>> result.differences['model'][0]
    'logistic'
    """

def screen(
    data: Data | None = None,
    *,
    model: str | None = None,
    seed: int = 0,
    candidates: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    ties: str = 'efron',
    labels: str | Sequence[str] | None = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    id: str | Sequence[str] | None = None,
    group: str | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    kind: object | None = None,
    levels: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    scale: Scale | Place | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Result:
    r"""Screen items against one outcome, then fit stepwise logistic or Cox.

    Gives the baseline table, a test of each item, and odds ratios with intervals. With a follow-up time and a horizon, the models are Cox's and the ratios are hazard ratios.

    Parameters
    ----------
    data : Data, optional
        The patients' file. Without it, a built-in simulated cohort.
    model : str, optional
        The model. By default, cox with follow-up and stepwise without.
    seed : int, default 0
        Seed of everything random.
    candidates : str | Iterable[str], default ()
        Items that skip the univariate screen.
    keep : str | Iterable[str], default ()
        Items forced into the model.
    ties : str, default 'efron'
        How a Cox model treats tied times. SPSS uses breslow.
    labels : str | Sequence[str], optional
        The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them.
    outcome : str, optional
        The outcome's column.
    time : str, optional
        The follow-up time's column.
    horizon : float, optional
        The outcome is the event by this time.
    items : str | Sequence[str], optional
        Use only these columns as items.
    exclude : str | Sequence[str], optional
        Leave these columns out.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    kind : object, optional
        What an item is: categorical, graded or numeric.
    levels : object, optional
        The order of an item's answers. The first is a regression's reference.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    scale : Scale | Place, optional
        A scale's name or file, or none.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    out : Place, optional
        Save the tables and a report here.
    jobs : int, optional
        Cores to use. By default, all.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Result
        Its main tables are `univariate`, `unadjusted` and `model`.

    Examples
    --------
    >>> import tcm_diag
    >>> "stage" in set(tcm_diag.screen().model["item"])
    True
    """

def crossval(
    data: Data | None = None,
    *,
    model: str | None = None,
    folds: str | int | Iterable[int | str] = (10,),
    repeats: int = 10,
    bootstraps: int = 200,
    cutoff: str | float | None = None,
    by: str | None = None,
    protocol: str = 'nested',
    candidates: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    seed: int = 0,
    method: str = 'rf',
    k: int = 15,
    neighbors: int = 10,
    smoothing: float = 1.0,
    trees: int = 500,
    questions: int | None = None,
    ties: str = 'efron',
    penalty: str | float = 'min',
    svm_c: float = 1.0,
    svm_gamma: float | None = None,
    hidden: int = 5,
    weight_decay: float = 1.0,
    labels: str | Sequence[str] | None = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    id: str | Sequence[str] | None = None,
    group: str | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    kind: object | None = None,
    levels: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    scale: Scale | Place | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Result:
    r"""Cross-validate a model of one outcome.

    The screen, the choice of items and the cut-off are redone inside every fold.

    Parameters
    ----------
    data : Data, optional
        The patients' file. Without it, a built-in simulated cohort.
    model : str, optional
        The model. By default, cox with follow-up and stepwise without.
    folds : str | int | Iterable[int | str], default (10,)
        One or more of loo, holdout, bootstrap and numbers of folds, as in 5,10.
    repeats : int, default 10
        Seeds to draw the folds with.
    bootstraps : int, default 200
        Resamples for the bootstrap.
    cutoff : str | float, optional
        Where a risk becomes high. By default, youden.
    by : str, optional
        Give the figures for each value of this column too.
    protocol : str, default 'nested'
        With paper, items are also chosen on everyone first, as the papers did.
    candidates : str | Iterable[str], default ()
        Items that skip the univariate screen.
    keep : str | Iterable[str], default ()
        Items forced into the model.
    seed : int, default 0
        Seed of everything random.
    method : str, default 'rf'
        How items are ranked: rf, by their importance in a forest, or ig, by the information in each.
    k : int, default 15
        Items kept for each syndrome.
    neighbors : int, default 10
        Neighbours that vote.
    smoothing : float, default 1.0
        ML-kNN's smoothing constant, s.
    trees : int, default 500
        Trees in a forest.
    questions : int, optional
        For a points scale: at most this many items over all syndromes together.
    ties : str, default 'efron'
        How a Cox model treats tied times. SPSS uses breslow.
    penalty : str | float, default 'min'
        The lasso's penalty: min predicts best in inner cross-validation, 1se keeps fewer items, and a
        number is glmnet's lambda.
    svm_c : float, default 1.0
        The SVM's cost, C.
    svm_gamma : float, optional
        The SVM kernel's gamma. By default, 1 / the number of columns.
    hidden : int, default 5
        The network's hidden units.
    weight_decay : float, default 1.0
        The network's penalty.
    labels : str | Sequence[str], optional
        The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them.
    outcome : str, optional
        The outcome's column.
    time : str, optional
        The follow-up time's column.
    horizon : float, optional
        The outcome is the event by this time.
    items : str | Sequence[str], optional
        Use only these columns as items.
    exclude : str | Sequence[str], optional
        Leave these columns out.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    kind : object, optional
        What an item is: categorical, graded or numeric.
    levels : object, optional
        The order of an item's answers. The first is a regression's reference.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    scale : Scale | Place, optional
        A scale's name or file, or none.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    out : Place, optional
        Save the tables and a report here.
    jobs : int, optional
        Cores to use. By default, all.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Result
        Its main tables are `summary`, `folds` and `labels`.

    Examples
    --------
    >>> import tcm_diag
    >>> tcm_diag.crossval(folds="3,5", repeats=2).summary["folds"].tolist()
    ['3', '5']
    """

def calibrate(
    data: Data | None = None,
    *,
    models: str | Iterable[str] = ('logistic', 'forest', 'svm', 'mlp'),
    calibrators: str | Iterable[str] = ('none', 'platt', 'isotonic', 'rpr'),
    repeats: int = 300,
    no_screen: bool = False,
    candidates: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    ties: str = 'efron',
    degrees: str | int | Iterable[int] = (4, 6, 8, 12),
    l1_bounds: str | float | Iterable[float] = (1.0, 4.0, 16.0, 64.0),
    seed: int = 0,
    method: str = 'rf',
    k: int = 15,
    neighbors: int = 10,
    smoothing: float = 1.0,
    trees: int = 500,
    questions: int | None = None,
    penalty: str | float = 'min',
    svm_c: float = 1.0,
    svm_gamma: float | None = None,
    hidden: int = 5,
    weight_decay: float = 1.0,
    labels: str | Sequence[str] | None = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    id: str | Sequence[str] | None = None,
    group: str | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    kind: object | None = None,
    levels: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    scale: Scale | Place | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Result:
    r"""Test whether predicted risks can be trusted, raw and calibrated.

    Name an outcome, with a time and a horizon if there is follow-up, or name syndromes to treat each.

    Parameters
    ----------
    data : Data, optional
        The patients' file. Without it, a built-in simulated cohort.
    models : str | Iterable[str], default ('logistic', 'forest', 'svm', 'mlp')
        The models to test.
    calibrators : str | Iterable[str], default ('none', 'platt', 'isotonic', 'rpr')
        The calibrators to test.
    repeats : int, default 300
        Stratified 80/20 splits.
    no_screen : bool, default False
        Give the classifiers every item.
    candidates : str | Iterable[str], default ()
        Items that skip the univariate screen.
    keep : str | Iterable[str], default ()
        Items forced into the model.
    ties : str, default 'efron'
        How a Cox model treats tied times. SPSS uses breslow.
    degrees : str | int | Iterable[int], default (4, 6, 8, 12)
        The degrees that RPR chooses from.
    l1_bounds : str | float | Iterable[float], default (1.0, 4.0, 16.0, 64.0)
        The bounds on its coefficients that RPR chooses from.
    seed : int, default 0
        Seed of everything random.
    method : str, default 'rf'
        How items are ranked: rf, by their importance in a forest, or ig, by the information in each.
    k : int, default 15
        Items kept for each syndrome.
    neighbors : int, default 10
        Neighbours that vote.
    smoothing : float, default 1.0
        ML-kNN's smoothing constant, s.
    trees : int, default 500
        Trees in a forest.
    questions : int, optional
        For a points scale: at most this many items over all syndromes together.
    penalty : str | float, default 'min'
        The lasso's penalty: min predicts best in inner cross-validation, 1se keeps fewer items, and a
        number is glmnet's lambda.
    svm_c : float, default 1.0
        The SVM's cost, C.
    svm_gamma : float, optional
        The SVM kernel's gamma. By default, 1 / the number of columns.
    hidden : int, default 5
        The network's hidden units.
    weight_decay : float, default 1.0
        The network's penalty.
    labels : str | Sequence[str], optional
        The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them.
    outcome : str, optional
        The outcome's column.
    time : str, optional
        The follow-up time's column.
    horizon : float, optional
        The outcome is the event by this time.
    items : str | Sequence[str], optional
        Use only these columns as items.
    exclude : str | Sequence[str], optional
        Leave these columns out.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    kind : object, optional
        What an item is: categorical, graded or numeric.
    levels : object, optional
        The order of an item's answers. The first is a regression's reference.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    scale : Scale | Place, optional
        A scale's name or file, or none.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    out : Place, optional
        Save the tables and a report here.
    jobs : int, optional
        Cores to use. By default, all.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Result
        Its main table is `summary`.

    Examples
    --------
    >>> import tcm_diag
    >>> result = tcm_diag.calibrate(models="logistic", calibrators="none,platt", repeats=3)
    >>> result.summary['calibrator'].tolist()
    ['none', 'platt']
    """

def fit(
    data: Data | None = None,
    *,
    model: str | None = None,
    cutoff: str | float | None = None,
    calibrator: str | None = None,
    no_screen: bool = False,
    candidates: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    ties: str = 'efron',
    degrees: str | int | Iterable[int] = (4, 6, 8, 12),
    l1_bounds: str | float | Iterable[float] = (1.0, 4.0, 16.0, 64.0),
    validate: bool = False,
    folds: int = 10,
    seed: int = 0,
    out: Place | None = None,
    method: str = 'rf',
    k: int = 15,
    neighbors: int = 10,
    smoothing: float = 1.0,
    trees: int = 500,
    questions: int | None = None,
    penalty: str | float = 'min',
    svm_c: float = 1.0,
    svm_gamma: float | None = None,
    hidden: int = 5,
    weight_decay: float = 1.0,
    labels: str | Sequence[str] | None = None,
    outcome: str | None = None,
    time: str | None = None,
    horizon: float | None = None,
    items: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    id: str | Sequence[str] | None = None,
    group: str | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    kind: object | None = None,
    levels: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    min_count: int | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    scale: Scale | Place | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    report: Place | None = None,
    jobs: int | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Fitted:
    r"""Fit a model on all patients and save it.

    With a calibrator the model is fitted as calibrate tests it; without, as compare or crossval does.

    Parameters
    ----------
    data : Data, optional
        The patients' file. Without it, a built-in simulated cohort.
    model : str, optional
        The model. By default, points for syndromes, stepwise for an outcome, and cox with follow-up.
    cutoff : str | float, optional
        Where a probability becomes a diagnosis. By default, prevalence for syndromes and youden for one
        outcome.
    calibrator : str, optional
        Calibrate the model's risks.
    no_screen : bool, default False
        Give the classifiers every item.
    candidates : str | Iterable[str], default ()
        Items that skip the univariate screen.
    keep : str | Iterable[str], default ()
        Items forced into the model.
    ties : str, default 'efron'
        How a Cox model treats tied times. SPSS uses breslow.
    degrees : str | int | Iterable[int], default (4, 6, 8, 12)
        The degrees that RPR chooses from.
    l1_bounds : str | float | Iterable[float], default (1.0, 4.0, 16.0, 64.0)
        The bounds on its coefficients that RPR chooses from.
    validate : bool, default False
        Cross-validate the model too, as its report always does.
    folds : int, default 10
        Cross-validation folds.
    seed : int, default 0
        Seed of everything random.
    out : Place, optional
        The model file to write.
    method : str, default 'rf'
        How items are ranked: rf, by their importance in a forest, or ig, by the information in each.
    k : int, default 15
        Items kept for each syndrome.
    neighbors : int, default 10
        Neighbours that vote.
    smoothing : float, default 1.0
        ML-kNN's smoothing constant, s.
    trees : int, default 500
        Trees in a forest.
    questions : int, optional
        For a points scale: at most this many items over all syndromes together.
    penalty : str | float, default 'min'
        The lasso's penalty: min predicts best in inner cross-validation, 1se keeps fewer items, and a
        number is glmnet's lambda.
    svm_c : float, default 1.0
        The SVM's cost, C.
    svm_gamma : float, optional
        The SVM kernel's gamma. By default, 1 / the number of columns.
    hidden : int, default 5
        The network's hidden units.
    weight_decay : float, default 1.0
        The network's penalty.
    labels : str | Sequence[str], optional
        The syndromes' columns: a,b,c or last:6 or first:6, or one column that lists them.
    outcome : str, optional
        The outcome's column.
    time : str, optional
        The follow-up time's column.
    horizon : float, optional
        The outcome is the event by this time.
    items : str | Sequence[str], optional
        Use only these columns as items.
    exclude : str | Sequence[str], optional
        Leave these columns out.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    group : str, optional
        Rows with one value here stay in one fold.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    kind : object, optional
        What an item is: categorical, graded or numeric.
    levels : object, optional
        The order of an item's answers. The first is a regression's reference.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    min_count : int, optional
        Leave out listed symptoms and syndromes that fewer patients have.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    scale : Scale | Place, optional
        A scale's name or file, or none.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    report : Place, optional
        Save the model's own report here: its scale or nomogram, its cross-validation and its form.
    jobs : int, optional
        Cores to use. By default, all.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Fitted
        A Result whose `model` is the fitted model. Its main tables are `points` or `equation`, and
        `cutoffs`.

    Examples
    --------
    >>> import tcm_diag
    >>> model = tcm_diag.fit(tcm_diag.simulate(200), questions=12).model
    >>> model.predict_proba(tcm_diag.simulate(2, seed=1)).shape
    (2, 6)
    """

def predict(
    model: Model | Place,
    data: Data | dict[str, object],
    *,
    explain: bool = False,
    labels: str | None = None,
    id: str | Sequence[str] | None = None,
    split: str | Sequence[str] | None = None,
    positive: object | None = None,
    na: object | None = None,
    blank: object | None = None,
    frequency: str | None = None,
    layout: str | None = None,
    missing: str = 'impute',
    sheet: str | int | None = None,
    encoding: str | None = None,
    by: str | None = None,
    out: Place | None = None,
    jobs: int | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Result:
    r"""Diagnose new patients with a saved model.

    They need answer only the model's items. If their true labels are there, the model is validated too.

    Parameters
    ----------
    model : Model | Place
        A model that fit saved.
    data : Data | dict[str, object]
        The new patients' file.
    explain : bool, default False
        Show the answers that raised and lowered each probability.
    labels : str, optional
        One column that lists each patient's true syndromes.
    id : str | Sequence[str], optional
        The column that identifies a patient.
    split : str | Sequence[str], optional
        A column that lists a patient's symptoms in one cell.
    positive : object, optional
        The value that means yes.
    na : object, optional
        Codes that mean missing, or none if there are none.
    blank : object, optional
        What an empty cell means.
    frequency : str, optional
        Each row stands for that many patients.
    layout : str, optional
        What a row is. A patient's rows for each syndrome or symptom are joined.
    missing : str, default 'impute'
        What to do about missing answers.
    sheet : str | int, optional
        The workbook's sheet.
    encoding : str, optional
        The text file's encoding, such as gb18030.
    by : str, optional
        Give the figures for each value of this column too.
    out : Place, optional
        Save the tables and a report here.
    jobs : int, optional
        Cores to use. By default, all.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    Result
        Its main table is `predictions`; with true labels, also `labels`.

    Examples
    --------
    >>> import tcm_diag
    >>> model = tcm_diag.fit(tcm_diag.simulate(200), model="logistic").model
    >>> len(tcm_diag.predict(model, tcm_diag.simulate(2, seed=1)).predictions)
    12
    """

def form(
    model: Model | Place,
    *,
    title: str | None = None,
    population: str | None = None,
    out: Place | None = None,
    force: bool = False,
    lang: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> str:
    r"""Write a model as one offline page, for a phone, a desk or paper.

    It takes a points scale or a regression. The page holds no patient, stores nothing and makes no request.

    Parameters
    ----------
    model : Model | Place
        A model that fit saved.
    title : str, optional
        The heading of the page.
    population : str, optional
        Who the study's patients were, such as their illness, hospital and years.
    out : Place, optional
        The .html file to write.
    force : bool, default False
        Replace earlier results.
    lang : str, optional
        The language. By default, your computer's.
    progress : callable, optional
        Called with the steps done and the steps in all.

    Returns
    -------
    str
        The page's HTML.

    Examples
    --------
    >>> import tcm_diag
    >>> model = tcm_diag.fit(tcm_diag.simulate(200)).model
    >>> tcm_diag.form(model, out="form.html")[:15]
    '<!DOCTYPE html>'
    """
