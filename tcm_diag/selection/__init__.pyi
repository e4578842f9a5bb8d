from .scores import forest_importance as forest_importance
from .scores import information_gain as information_gain
