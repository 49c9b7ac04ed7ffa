"""A Gaussian process in two stages.

The first has the kernel exp(gamma (cosine - 1)). The second multiplies it by a Gaussian kernel on
the first's leave-one-out estimates of all the norms. That is a learned metric: "cheerful" and
"gloomy" stop being neighbours, and each norm informs the others.

Only the cosines are costly, and they owe nothing to the ratings. They are stored once, in 16 bits,
and every stage and fold is a masked conjugate-gradient solve over them.
"""

from affectcore.estimators.gp.regressor import GPRegressor

__all__ = ["GPRegressor"]
