"""What a model file of the newest format may hold: each class's stored name, its home and its fields.

A class can move or be renamed by changing its home here. Any change to a stored name or to its fields is a
new format, and needs a step in `upgrades.py`.
"""

from typing import NamedTuple


class Stored(NamedTuple):
    home: str  # `module:class`, under tcm_diag
    fields: str  # with spaces between


SCHEMA = {
    "Model": Stored(
        "models.model:Model",
        "name calibrator predictor width codebook typical usual labels cutoffs time horizon training",
    ),
    "Item": Stored(
        "data.item:Item",
        "name kind values levels dummies declared span unit spellings missing ticks aliases depends_on "
        "applies skipped blank comma limits real_codes dimension translations",
    ),
    "Codebook": Stored(
        "data.codebook:Codebook",
        "items labels time splits roles row_a_syndrome titles dimensions gates order",
    ),
    "Split": Stored(
        "data.codebook:ColumnSplit", "columns parts pair separators terms codes missing blank others"
    ),
    # Parts of several models
    "Design": Stored("selection.design:Design", "items levels"),
    "Scaling": Stored("models.scaling:Scaling", "design origins units"),
    "EachLabel": Stored("models.base:EachLabel", "parts"),
    "Filled": Stored("models.base:Filled", "typical model"),
    "ScaledOdds": Stored("models.censored:ScaledOdds", "model factor"),
    "Screened": Stored("models.screened:Screened", "columns model"),
    "Prevalence": Stored("models.prevalence:Prevalence", "shares"),
    # Neighbours
    "Patterns": Stored("models.neighbours.votes:Patterns", "columns answers nominal counts"),
    "NeighbourModel": Stored("models.neighbours.mlknn:NeighbourModel", "patterns evidence normalize"),
    "TunedNeighbours": Stored(
        "models.neighbours.real_tuned:TunedNeighbours", "patterns weights sizes neighbors smoothing blend"
    ),
    # Regressions
    "Linear": Stored("models.regression.linear:Linear", "design intercept coefficients means shrinkage"),
    "CoxRisk": Stored("models.regression.linear:CoxRisk", "design intercept coefficients means shrinkage"),
    # Points
    "PointsScale": Stored("models.points.scale:PointsScale", "items intercept slope"),
    "ScoredItem": Stored("models.points.scale:ScoredItem", "column bands points unanswered"),
    "Bands": Stored("models.points.bands:Bands", "edges ordered"),
    # Forests, the SVM and the network
    "Forest": Stored("models.nonlinear.forest:Forest", "cuts levels nominal trees"),
    "Trees": Stored("models.nonlinear.forest:Trees", "splits rates sizes"),
    "SupportVectors": Stored(
        "models.nonlinear.svm:SupportVectors", "scaling vectors weights intercept gamma"
    ),
    "Network": Stored("models.nonlinear.mlp:Network", "scaling hidden output"),
    # Ensembles
    "Blend": Stored("models.ensembles.blend:Blend", "intercept coefficients"),
    "Stack": Stored("models.ensembles.stack:Stack", "members prevalence blend"),
    "Chain": Stored("models.ensembles.transformations:Chain", "scaling shares order intercepts coefficients"),
    "Powerset": Stored(
        "models.ensembles.transformations:Powerset", "scaling combinations intercepts coefficients"
    ),
    # Calibration
    "Calibrated": Stored("models.calibrated:Calibrated", "model curves"),
    "Unchanged": Stored("calibration.curve:Unchanged", "converged"),
    "Sigmoid": Stored("calibration.platt:Sigmoid", "converged centre spread intercept slope on_log_odds"),
    "Steps": Stored("calibration.isotonic:Steps", "converged edges risks"),
    "Polynomial": Stored("calibration.rpr:Polynomial", "converged low high series l1_bound"),
}
