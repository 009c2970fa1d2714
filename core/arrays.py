"""Array types, and the small array steps that several metrics share."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=NDArray[Any])


def ratio(numerator: ArrayLike, denominator: ArrayLike, undefined: float = 0.0) -> Floats:
    """Divide element by element, giving `undefined` where the denominator is 0."""
    top, bottom = np.asarray(numerator), np.asarray(denominator)
    with np.errstate(divide="ignore", invalid="ignore"):
        out = np.asarray(np.divide(top, bottom, dtype=np.float64))
    if not bottom.all():
        np.copyto(out, undefined, where=bottom == 0)
    return out


def frozen(array: _Array) -> _Array:
    """Make an array that a result owns read-only."""
    array.flags.writeable = False
    return array
