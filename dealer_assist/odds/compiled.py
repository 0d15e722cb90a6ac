"""Numba, as every kernel here uses it."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., object])


def compiled(function: _Function) -> _Function:
    """Machine code is kept beside the source or, in a read-only install, in the user's cache folder."""
    import numba  # It takes half a second to load, and games without a board need none of it.

    try:
        return cast(_Function, numba.njit(nogil=True, cache=True)(function))
    except RuntimeError:  # Neither can be written, so each process compiles for itself.
        return cast(_Function, numba.njit(nogil=True)(function))
