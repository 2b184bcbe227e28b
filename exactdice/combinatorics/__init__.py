"""Weights in, weights out: convolution, order statistics, pool folds and endless series. The only importer of flint.

The algorithms know nothing of limits. `costs` says what each takes, and `methods` and `keep_methods` choose one and
charge for it. A long algorithm yields after each round, so that progress can be shown; the last thing yielded is the
answer.
"""

from exactdice.startup import load_on_use

load_on_use(__name__)
