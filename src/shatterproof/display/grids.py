"""What is shown of a class when it is drawn as a grid, with a row for each hypothesis."""

from contextlib import suppress

from shatterproof.fast.shattering import largest_shattered
from shatterproof.values.domain import Subset
from shatterproof.values.errors import OutOfReach
from shatterproof.values.structures import Class
from shatterproof.values.work import metered

MOST_ROWS, MOST_COLUMNS = 32, 24
_SHATTERING_STEPS = 1_000_000


def shattered_set(H: Class) -> Subset | None:
    """A largest shattered set, or None if finding one would be slow."""
    with suppress(OutOfReach), metered(_SHATTERING_STEPS):
        return largest_shattered(H)
    return None
