"""How large a table may be. A small packed file can hold a vast one, so sizes are checked first."""

from dataclasses import dataclass

from knnlab import limits
from knnlab.messages import InputError


@dataclass(frozen=True)
class Allowance:
    """The most that one file may unpack to, in bytes and in cells."""

    unpacked: int
    cells: int

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked:
            raise InputError(
                f"it unpacks to more than the limit of {self.unpacked / 1e6:,.0f} MB. "
                "Use fewer rows or columns."
            )

    def check_shape(self, rows: int, columns: int) -> None:
        if columns > limits.MAX_COLUMNS:
            raise InputError(
                f"it has {columns:,} columns, and the limit is {limits.MAX_COLUMNS:,}. "
                "Keep the columns that matter."
            )
        if rows * columns > self.cells:
            raise InputError(
                f"it has more than the limit of {self.cells:,} cells. Use fewer rows or columns."
            )


def for_file() -> Allowance:
    """The allowance of a file that the user names on their own machine."""
    return Allowance(limits.MAX_UNPACKED_BYTES, limits.MAX_CELLS)


def for_upload() -> Allowance:
    """The allowance of a visitor, who shares the server with a class."""
    return Allowance(limits.MAX_UPLOAD_UNPACKED_BYTES, limits.MAX_UPLOAD_CELLS)
