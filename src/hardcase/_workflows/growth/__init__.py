"""How a program's time grows with the size of its input, and what it would be at the bounds.

`sizes.py` finds what can vary in the input format, and the largest valid combinations. `survey.py`
picks from `shapes.py` the input that costs the program most, and has `runs.py` run it at rising
sizes, then with one size changed at a time. `curves.py` fits every likely growth to those times. In
`prediction.py` the best gives the prediction, and all that fit about as well give its range.
`own_tests.py` withdraws a prediction that one of the problem's tests disproves.
"""

from hardcase._workflows.growth.prediction import Forecast
from hardcase._workflows.growth.results import Growth
from hardcase._workflows.growth.run import GrowthOptions, forecast, measure_growth, size_space

__all__ = ["Forecast", "Growth", "GrowthOptions", "forecast", "measure_growth", "size_space"]
