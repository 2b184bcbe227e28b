"""FLINT's numbers and polynomials, for modules that also have algorithms which do without.

FLINT takes a third of the time of a small question to load, and by way of this module it loads only on use.
"""

from flint import fmpq, fmpz, fmpz_poly

__all__ = ["fmpq", "fmpz", "fmpz_poly"]
