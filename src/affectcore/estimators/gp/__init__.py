"""A Gaussian process in two stages (Rasmussen & Williams, 2006; equation numbers are theirs).

Let y be a norm's standardised ratings, K the kernel matrix of the rated words, and N the diagonal
matrix of the ratings' noise variances. With the weights a = (K + N)^-1 y, a new word whose kernel
values with the rated words are k has the posterior mean k.a (2.25), and the posterior variance
1 - k.(K + N)^-1 k (2.26).

1. The first stage has k(x, x') = exp(sum over views of gamma (cosine - 1)) + e.e', where e is any
   evidence. A rated word's leave-one-out mean is f = y - a / [(K + N)^-1]_ii (5.12), and the
   reciprocal of that diagonal is its leave-one-out posterior variance plus its noise. The gammas
   and the noise minimise the leave-one-out error on a sample (tuning.py).
2. The second stage multiplies the exponential by exp(-beta |f - f'|^2), where f holds the first
   stage's means of all the norms. That is a learned metric: "cheerful" and "gloomy" stop being
   neighbours, and each norm informs the others. Leave-one-out means serve for rated words so that
   they are no better placed than new ones.

Only the cosines are costly, and they owe nothing to the ratings. They are stored once, in 16 bits,
and every stage, fold and pattern of empty cells is a masked conjugate-gradient solve over them
(gram.py). The diagonal is estimated by Hutchinson's method, E[z * (K + N)^-1 z] for random signs z,
and smoothed as a function of the density of rated words around each (process.py).
"""
