"""Names for the array types in signatures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray["np.floating[Any]"]
IntArray = NDArray["np.integer[Any]"]
BoolArray = NDArray[np.bool_]
RecordArray = NDArray[Any]
Pixels = NDArray[np.uint8]  # RGB, shaped (height, width, 3)

# glibc hands freed memory back to the system, and faults it in again, until it has once freed a larger block than that.
# This block is never touched, and saves a tenth of the time that a long recording takes.
np.empty(2**24, np.uint8)
