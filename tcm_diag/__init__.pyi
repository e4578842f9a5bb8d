from .api import calibrate as calibrate
from .api import check as check
from .api import compare as compare
from .api import crossval as crossval
from .api import evaluate as evaluate
from .api import fit as fit
from .api import predict as predict
from .api import screen as screen
from .api import select as select
from .data.read import read_study as read_study
from .data.scale import load_scale as load_scale
from .data.simulate import simulate as simulate
from .data.study import Study as Study
from .estimators.calibrated import CalibratedClassifier as CalibratedClassifier
from .estimators.outcome import StepwiseLogistic as StepwiseLogistic
from .estimators.outcome import UnivariateScreen as UnivariateScreen
from .estimators.syndromes import REAL as REAL
from .estimators.syndromes import REALCV as REALCV
from .estimators.syndromes import MLkNN as MLkNN
from .estimators.syndromes import StackedClassifier as StackedClassifier
from .models.file.archive import load_model as load_model
from .problems import InputError as InputError
from .result import Result as Result
from .workflows.files.scale.run import draft_scale as draft_scale
from .workflows.files.scale.run import show_scale as show_scale
from .workflows.files.scale.run import write_template as write_template

__version__: str
