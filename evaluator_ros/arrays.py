"""Names for the array types in signatures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray["np.floating[Any]"]
IntArray = NDArray["np.integer[Any]"]
BoolArray = NDArray[np.bool_]
RecordArray = NDArray[Any]
Pixels = NDArray[np.uint8]  # RGB, shaped (height, width, 3)
