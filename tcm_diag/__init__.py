"""Symptom selection, syndrome models and honest validation for TCM questionnaires."""

from tcm_diag.lazy import lazy_names

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_names(
    __name__,
    {
        "problems": ["InputError"],
        "data.study": ["Study"],
        "data.read": ["read_study"],
        "data.scale": ["load_scale"],
        "data.simulate": ["simulate"],
        "estimators.syndromes": ["MLkNN", "REAL", "REALCV", "StackedClassifier"],
        "estimators.outcome": ["StepwiseLogistic", "UnivariateScreen"],
        "estimators.calibrated": ["CalibratedClassifier"],
        "workflows.select": ["select"],
        "workflows.evaluate": ["evaluate"],
        "workflows.compare": ["compare"],
        "workflows.fit": ["fit"],
        "workflows.predict": ["predict"],
        "models.file.archive": ["load_model"],
        "workflows.check": ["check"],
        "workflows.scale": ["show_scale", "write_template", "draft_scale"],
        "workflows.screen": ["screen"],
        "workflows.crossval": ["crossval"],
        "workflows.calibrate": ["calibrate"],
        "report.result": ["Result"],
    },
)
