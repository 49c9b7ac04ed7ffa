from .estimates import validate as validate
from .evaluation import cross_validate as cross_validate
from .experiment import SplitHalf as SplitHalf
from .experiment import combine_estimates as combine_estimates
from .experiment import split_half as split_half
from .results import Evaluation as Evaluation
from .results import Validation as Validation
