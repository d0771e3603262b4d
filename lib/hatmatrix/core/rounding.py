"""The tolerances that several modules share, each with its reason."""

from hatmatrix.core.types import EPS

# A share below this is lost when it is squared and added to 1.
HALF_DIGITS = EPS**0.5
# Two ways of computing one number agree to this share, and so are a tie.
TIE = 1e-12
# Inner products square the condition number. Below this, ten digits are left.
MAX_SQUARED = 1e3
# So does updating an inverse, but eight digits are enough to rank subsets.
MAX_UPDATED = 1e4


def rounding(n: int) -> float:
    """Bound the relative error that a factorisation of n rows leaves."""
    return 8 * n**0.5 * EPS
